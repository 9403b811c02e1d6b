#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/format.h"
#include "doctor/checks.h"
#include "vm_arch/chips.h"
#include "vm_arch/holders.h"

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

std::string HowToStop(System& system, const Holder& holder) {
  if (holder.relation != "other") {
    return "Restart that process or notebook kernel. If importing TensorFlow "
           "took the TPU, import it under `with tpuresolve.hide_tpu():`";
  }
  if (holder.pid == 0)
    return "tpu-info wait --until free  # or run tpu-info on the host, outside "
           "the container, to see who it is";
  const bool own = holder.user == system.UserName(system.Self().uid);
  return Format("{}kill {}  # or: tpu-info wait --until free",
                own ? "" : "sudo ", holder.pid);
}

}  // namespace

void CheckBusy(System& system, const std::vector<int>& listening_ports,
               Tpu& tpu) {
  const std::vector<Holder> holders = DistinctHolders(tpu.chips);
  for (const Holder& holder : holders) {
    // A job on chips that this process does not ask for is no obstacle.
    Strings nodes;
    for (const Chip& chip : tpu.chips) {
      if (chip.available &&
          std::ranges::count(chip.holders, holder.pid, &Holder::pid) > 0)
        nodes.insert(nodes.end(), chip.nodes.begin(), chip.nodes.end());
    }
    if (nodes.empty()) continue;
    AddFinding(
        tpu.findings, "tpu-busy",
        Format("The TPU is in use by {}, which holds {}.", Describe(holder),
               holder.evidence == "lock" ? "libtpu's lock" : JoinSome(nodes)),
        HowToStop(system, holder));
  }
  if (holders.empty() && !listening_ports.empty() &&
      CountChips(tpu.chips, &Chip::available) == std::ssize(tpu.chips)) {
    AddFinding(
        tpu.findings, "tpu-busy",
        Format("A job serves libtpu's metrics on port {}, but its process "
               "cannot be seen from here.",
               listening_ports.front()),
        Format(
            "sudo ss -ltnp 'sport = :{}'  # on the host, outside any container",
            listening_ports.front()));
  }
}

void CheckDuplicateRuntimes(System& system, Tpu& tpu) {
  std::vector<Holder> processes = DistinctHolders(tpu.chips);
  if (std::ranges::count(processes, "self", &Holder::relation) == 0)
    processes.push_back({.pid = system.Self().pid, .relation = "self"});
  for (const Holder& process : processes) {
    const std::string paths = system.ReadText(
        Format("/proc/{}/maps", process.pid), KeepRuntimeLibraries);
    std::map<std::string_view, Strings> copies;
    for (const std::string_view path : SplitList(paths, "\n"))
      copies[RuntimeLibrary(path)].emplace_back(path);
    for (const auto& [library, files] : copies) {
      if (files.size() < 2) continue;
      AddFinding(
          tpu.findings, "duplicate-runtime",
          Format("{} copies of {} are loaded into {}: {}. That ends in "
                 "\"already registered\".",
                 files.size(), library, Describe(process), JoinSome(files)),
          library == "libtpu"
              ? "export TPU_LIBRARY_PATH=" + ShellQuote(files.front())
              : "Keep the two bindings in separate processes, or point both at "
                "one copy: export LD_LIBRARY_PATH=" +
                    ShellQuote(
                        files.front().substr(0, files.front().rfind('/'))));
    }
  }
}

}  // namespace tpuresolve::inline v1
