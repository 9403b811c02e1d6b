#include "tpuresolve/run.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "base/status.h"
#include "capture/open_session.h"
#include "doctor/examine.h"
#include "launch/binding.h"
#include "launch/torch.h"
#include "resolver/resolve.h"
#include "system/environment.h"
#include "system/posix.h"
#include "vm_arch/cpu_list.h"
#include "vm_arch/visibility.h"

namespace tpuresolve::inline v1 {

namespace {

Environment WithSettings(Environment environment,
                         const LaunchSettings& settings) {
  for (const std::string& name : settings.unset) environment.erase(name);
  for (const auto& [name, value] : settings.env) environment[name] = value;
  return environment;
}

bool AsksForNothing(const LaunchOptions& launch) {
  return launch.engine == Engine::kNone && launch.chips.empty() &&
         !launch.this_host;
}

// The plan of one of torchrun's processes, if this is one. Its launcher was
// checked, and by now its siblings have the other chips.
absl::StatusOr<std::optional<RunPlan>> PlanOfRank(const Session& session) {
  System& system = session.system;
  const std::vector<int> devices =
      ParseCpuList(system.PrivateEnv(kDevicesVariable));
  const std::optional<int> rank = ParseInt(system.PrivateEnv("LOCAL_RANK"));
  if (devices.empty() || !rank) return std::optional<RunPlan>();
  if (*rank >= std::ssize(devices)) {
    return Error(Code::kFailedPrecondition,
                 "LOCAL_RANK is {}, and this job has {} here. Leave "
                 "--nproc-per-node out.",
                 *rank, Count(std::ssize(devices), "device"));
  }
  const auto position = static_cast<size_t>(*rank);
  RunPlan plan{.settings = SettingsOfRank(devices, position), .passed = true};
  const LocalChips local = ScanChips(system);
  int number = 0;
  for (const size_t chip : RuntimeOrder(local)) {
    number += static_cast<int>(local.chips[chip].nodes.size());
    if (number <= devices[position]) continue;
    PlanBinding({&local.chips[chip]}, plan);
    break;
  }
  return std::optional(std::move(plan));
}

// "python3.12", and not "python-config".
bool IsPython(std::string_view program) {
  const std::string_view name = Basename(program);
  return name.substr(0, name.find_last_not_of("0123456789.") + 1) == "python";
}

absl::StatusOr<RunPlan> PlanOfHost(const RunOptions& run, Options options) {
  RunPlan plan;
  auto settings = ResolveLaunch(run.launch, options);
  // With no engine to feed, a job can do without a rank.
  const bool can_do_without = AsksForNothing(run.launch) &&
                              absl::IsFailedPrecondition(settings.status());
  if (!can_do_without) {
    ASSIGN_OR_RETURN(plan.settings, std::move(settings));
  }
  options.environment = WithSettings(*options.environment, plan.settings);
  ASSIGN_OR_RETURN(const Host host,
                   WithSession(options, [](const Session& session) {
                     return Examine(session);
                   }));
  if (host.architecture == Architecture::kNone)
    return Error(Code::kFailedPrecondition,
                 "There is no TPU here, so the command is not started; see "
                 "`tpu-info doctor`.");

  Tpu verdict{.findings = host.findings};
  // Running one line on every host is the very purpose.
  DropFindings(verdict.findings, "multi-host");
  const bool wraps_ranks = std::ranges::count(run.command, "--no-python") +
                               std::ranges::count(run.command, "--no_python") >
                           0;
  for (Finding& finding : std::exchange(plan.settings.findings, {})) {
    if (!wraps_ranks || finding.subject != kDevicesVariable)
      Add(verdict.findings, std::move(finding));
  }
  RETURN_IF_ERROR(Judge({.ignore = run.ignore, .strict = run.strict}, verdict));
  plan.findings = std::move(verdict.findings);
  plan.passed = verdict.passed == true;

  std::vector<const LocalChip*> chips;
  for (const LocalChip& chip : host.local.chips) {
    if (host.IsLocal() && chip.Available()) chips.push_back(&chip);
  }
  PlanBinding(chips, plan);
  return plan;
}

absl::StatusOr<RunPlan> PlanWithBinding(const RunOptions& run,
                                        Options options) {
  if (AsksForNothing(run.launch)) {
    ASSIGN_OR_RETURN(std::optional<RunPlan> of_rank,
                     WithSession(options, PlanOfRank));
    if (of_rank) return *std::move(of_rank);
  }
  if (!run.command.empty() && IsPython(run.command.front())) {
    Options own = options;
    own.python = run.command.front();
    own.python_path.clear();
    // One that does not start is for Exec() to report.
    if (InstalledPackages(own).ok()) options = std::move(own);
  }
  return PlanOfHost(run, std::move(options));
}

std::vector<char*> Pointers(Strings& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

absl::StatusOr<RunPlan> PlanRun(const RunOptions& run, const Options& options) {
  if (!options.capture_file.empty() || !options.simulate.empty()) {
    return WithCause(
        Cause::kArgument,
        Invalid("No command can start on a captured or simulated host. "
                "`tpu-info env` shows the settings that it would get."));
  }
  Options live = options;
  if (!live.environment) live.environment = CopyEnvironment();
  ASSIGN_OR_RETURN(RunPlan plan, PlanWithBinding(run, std::move(live)));
  if (!run.bind) {
    plan.numa_node.reset();
    plan.cpus.clear();
  }
  return plan;
}

absl::Status Exec(const std::vector<std::string>& command,
                  const LaunchSettings& settings) {
  if (command.empty()) return Invalid("There is no command to start.");
  Strings words = command;
  Strings variables;
  for (const auto& [name, value] : WithSettings(CopyEnvironment(), settings))
    variables.push_back(Format("{}={}", name, value));
  const std::vector<char*> arguments = Pointers(words);
  const std::vector<char*> environment = Pointers(variables);
  execvpe(arguments.front(), arguments.data(), environment.data());
  const int error = errno;
  const absl::Status status = ErrnoStatus(
      error, Format("\"{}\" cannot be started", Excerpt(command.front())));
  return Error(error == ENOENT ? Code::kNotFound : Code::kFailedPrecondition,
               "{}.", Message(status));
}

}  // namespace tpuresolve::inline v1
