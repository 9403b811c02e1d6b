#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/format.h"
#include "doctor/checks.h"
#include "vm_arch/obstacles.h"
#include "vm_arch/processes.h"

namespace tpuresolve::inline v1 {
namespace {

// The runtime that a mapped file is a copy of, or "". One TensorFlow consists
// of several libraries, so each kind is counted apart.
std::string_view RuntimeLibrary(std::string_view path) {
  constexpr auto kLibraries = std::to_array<std::string_view>(
      {"libtensorflow_framework", "libtensorflow_cc", "libtensorflow",
       "libtpu"});
  const std::string_view name = Basename(path);
  const auto* known =
      std::ranges::find(kLibraries, name.substr(0, name.find_first_of(".-")));
  return known != kLibraries.end() && Contains(name, ".so") ? *known : "";
}

// Reduces /proc/PID/maps to the distinct paths of such libraries.
std::string KeepRuntimeLibraries(std::string_view maps) {
  std::set<std::string> paths;
  for (const std::string_view line : SplitList(maps, "\n")) {
    const std::string_view path =
        line.substr(std::min(line.find('/'), line.size()));
    if (!RuntimeLibrary(path).empty()) paths.emplace(path);
  }
  return Join({paths.begin(), paths.end()}, "\n");
}

Fix HowToClear(const Obstacle& obstacle, const std::string& user,
               std::optional<Platform> platform) {
  constexpr const char* kWait = "tpu-info wait --until free";
  if (!obstacle.holder || obstacle.holder->pid == 0) {
    if (IsHostedNotebook(platform))
      return {kWait, "Or restart the session, which ends its work."};
    return {kWait,
            "To see who it is, run `sudo tpu-info` on the host, outside any "
            "container."};
  }
  const Holder& holder = *obstacle.holder;
  if (holder.relation != Relation::kOther) {
    return Advice(
        "If importing TensorFlow took the TPU, import it under `with "
        "tpuresolve.hide_tpu():`. Then restart that process or notebook "
        "kernel, which ends its work.");
  }
  if (obstacle.kind == Obstacle::Kind::kUnplaced)
    return {kWait,
            "That process may have another device, so make sure before you end "
            "it."};
  return {
      kWait,
      Format("Or end that job, and lose its unsaved work: {}kill {}",
             holder.user == user || IsHostedNotebook(platform) ? "" : "sudo ",
             holder.pid)};
}

Fix OneCopyFix(std::string_view library, const std::string& file) {
  if (library == "libtpu")
    return {"export TPU_LIBRARY_PATH=" + ShellQuote(file)};
  return {
      "export LD_LIBRARY_PATH=" + ShellQuote(file.substr(0, file.rfind('/'))),
      "That points both bindings at one copy. Or keep them in separate "
      "processes."};
}

}  // namespace

Finding BusyFinding(const Obstacle& obstacle, const std::string& user,
                    std::optional<Platform> platform) {
  return MakeFinding("tpu-busy", Describe(obstacle),
                     HowToClear(obstacle, user, platform));
}

Findings CheckBusy(const Exam& exam) {
  const Host& host = exam.host;
  const bool anyone = !host.occupancy->processes.empty();
  const std::string user =
      anyone ? exam.system.UserName(exam.system.Self().uid) : "";
  Findings findings;
  for (const Obstacle& obstacle : FindObstacles(host.local, *host.occupancy))
    findings.push_back(BusyFinding(obstacle, user, host.platform));
  return findings;
}

Findings CheckDuplicateRuntimes(const Exam& exam) {
  std::map<int, Holder> processes;
  if (exam.host.occupancy) processes = exam.host.occupancy->processes;
  const int self = exam.system.Self().pid;
  processes.emplace(self, Holder{.pid = self, .relation = Relation::kSelf});
  Findings findings;
  for (const auto& [pid, process] : processes) {
    const std::string paths = exam.system.ReadText(Format("/proc/{}/maps", pid),
                                                   KeepRuntimeLibraries);
    std::map<std::string_view, Strings> copies;
    for (const std::string_view path : SplitList(paths, "\n"))
      copies[RuntimeLibrary(path)].emplace_back(path);
    for (const auto& [library, files] : copies) {
      if (files.size() < 2) continue;
      findings.push_back(MakeFinding(
          "duplicate-runtime",
          Format("{} copies of {} are loaded into {}: {}. That ends in "
                 "\"already registered\".",
                 files.size(), library, Describe(process), JoinSome(files)),
          OneCopyFix(library, files.front())));
    }
  }
  return findings;
}

}  // namespace tpuresolve::inline v1
