#include "cli/commands.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "base/text.h"
#include "cli/monitor_commands.h"
#include "cli/terminal.h"
#include "report/printable.h"
#include "system/deadline.h"
#include "system/files.h"

namespace tpuresolve::inline v1 {
namespace {

using Action = Arguments::Action;

ExitStatus Finish(const absl::Status& status, const Arguments& arguments) {
  return status.ok() ? kAnswered : Fail(status, arguments.json);
}

template <typename Value>
ExitStatus Show(const absl::StatusOr<Value>& value,
                const Arguments& arguments) {
  if (!value.ok()) return Fail(value.status(), arguments.json);
  return Finish(Print(arguments.json ? ToJson(*value) + "\n"
                                     : ToText(*value, OutputStyle())),
                arguments);
}

// For a step whose only invalid input can be what was typed.
ExitStatus FailOnTypedInput(const absl::Status& error,
                            const Arguments& arguments) {
  return Fail(error, arguments.json,
              absl::IsInvalidArgument(error) ? kBadUsage : kFailed);
}

ExitStatus RunTopology(const Arguments& arguments) {
  std::string type = arguments.type;
  int chips_per_host = 0;
  absl::StatusOr<Topology> topology;
  if (Trim(type).empty()) {
    topology = ResolveTopology("", "", arguments.options);
    if (!topology.ok()) return Fail(topology.status(), arguments.json);
    type = topology->accelerator_type;
    chips_per_host = *topology->host.chips;
  }
  if (!topology.ok() || !arguments.shape.empty())
    topology = DescribeTopology(type, arguments.shape, chips_per_host);
  if (!topology.ok()) return FailOnTypedInput(topology.status(), arguments);
  if (arguments.svg) return Finish(Print(ToSvg(*topology) + "\n"), arguments);
  if (!arguments.proto) return Show(topology, arguments);
  if (isatty(STDOUT_FILENO) != 0)
    return FailOnTypedInput(
        Invalid("--proto prints binary data; redirect it to a file."),
        arguments);
  return Finish(Print(SerializeTopologyProto(*topology)), arguments);
}

absl::StatusOr<Tpu> Survey(Tpu tpu, const Arguments& arguments) {
  SshOptions ssh = arguments.ssh;
  // A login without a terminal activates no virtual environment. Workers are
  // set up alike, so this program's own folder is the best place to look.
  if (const auto self = ReadLiveLink("/proc/self/exe");
      self && ssh.remote_command == SshOptions().remote_command) {
    const std::string folder = self->substr(0, self->rfind('/'));
    ssh.remote_command =
        Format("PATH={}:\"$PATH\" tpu-info", ShellQuote(folder));
    const std::string prefix = folder.substr(0, folder.rfind('/'));
    if (StatLiveFile(prefix + "/pyvenv.cfg"))
      ssh.remote_command =
          Format("VIRTUAL_ENV={} {}", ShellQuote(prefix), ssh.remote_command);
  }
  ProgressLine line;
  ssh.progress = [&](int done, int total) {
    constexpr int kCells = 30;
    line.Show(
        Format("[{:<{}}] {}/{} hosts",
               std::string(static_cast<size_t>(done * kCells / total), '#'),
               kCells, done, total));
  };
  return SurveyOverSsh(std::move(tpu), ssh, arguments.options);
}

ExitStatus RunDoctor(const Arguments& arguments) {
  absl::StatusOr<Tpu> tpu = Doctor(arguments.options, arguments.doctor);
  if (tpu.ok() && arguments.use_ssh) tpu = Survey(*std::move(tpu), arguments);
  if (Show(tpu, arguments) != kAnswered) return kFailed;
  if (!arguments.json && tpu->architecture != Architecture::kNone) {
    const auto errors =
        std::ranges::count(tpu->findings, Severity::kError, &Finding::severity);
    const auto warnings = std::ranges::count(tpu->findings, Severity::kWarning,
                                             &Finding::severity);
    Print(errors + warnings == 0 ? "\nNo problems found.\n"
                                 : Format("\n{}, {}.\n", Count(errors, "error"),
                                          Count(warnings, "warning")))
        .IgnoreError();
  }
  return HasError(tpu->findings) ? kFailed : kAnswered;
}

absl::StatusOr<std::vector<Finding>> WaitWithProgress(
    const Arguments& arguments) {
  constexpr Seconds kDefaultLimit(600);
  Options options = arguments.options;
  WaitOptions wait{.limit = std::exchange(options.timeout, std::nullopt)};
  if (!wait.limit && arguments.until != Until::kPreempted)
    wait.limit = kDefaultLimit;
  ProgressLine line;
  wait.progress = [&, start = MonotonicNow()](const std::string& obstacle) {
    line.Show(Format("Waiting ({:.0f} s). {}", (MonotonicNow() - start).count(),
                     obstacle));
  };
  return Wait(arguments.until, wait, options);
}

ExitStatus RunWait(const Arguments& arguments) {
  constexpr std::array kOutcomes = {"The TPU is free.\n", "The TPU is ready.\n",
                                    "This VM is being preempted.\n"};
  const auto notes = WaitWithProgress(arguments);
  if (notes.ok() && !arguments.json) {
    return Finish(Print(kOutcomes[static_cast<size_t>(arguments.until)] +
                        ToText(*notes, OutputStyle())),
                  arguments);
  }
  return Show(notes, arguments);
}

ExitStatus RunEnv(const Arguments& arguments) {
  const absl::StatusOr<Tpu> tpu = Resolve(arguments.options);
  if (!tpu.ok()) return Fail(tpu.status(), arguments.json);
  const absl::StatusOr<LaunchSettings> settings =
      PlanLaunch(*tpu, arguments.launch);
  if (!settings.ok()) return FailOnTypedInput(settings.status(), arguments);
  return Finish(
      Print(arguments.json ? ToJson(*settings) + "\n" : ToShell(*settings)),
      arguments);
}

ExitStatus RunCompare(const Arguments& arguments) {
  const auto reports = LoadReports(arguments.files);
  if (!reports.ok()) return Fail(reports.status(), arguments.json);
  const absl::StatusOr<Comparison> comparison = Compare(*reports);
  return Show(comparison, arguments) != kAnswered ||
                 HasError(comparison->findings)
             ? kFailed
             : kAnswered;
}

ExitStatus RunCapture(const Arguments& arguments) {
  const absl::StatusOr<std::string> capture = CaptureHost(arguments.options);
  return Finish(capture.ok() ? Print(*capture + "\n") : capture.status(),
                arguments);
}

}  // namespace

ExitStatus Fail(const absl::Status& error, bool json, ExitStatus status) {
  if (!json || !Print(ToJson(error) + "\n").ok())
    PrintToStderr(Format("tpu-info: {}\n", Printable(Message(error))));
  return status;
}

ExitStatus Run(const Arguments& arguments) {
  switch (arguments.action) {
    case Action::kHelp:
      return Finish(Print(arguments.help), arguments);
    case Action::kVersion:
      return Finish(RunVersion(arguments), arguments);
    case Action::kListMetrics:
      return Finish(RunListMetrics(arguments), arguments);
    case Action::kTopology:
      return RunTopology(arguments);
    case Action::kCapture:
      return RunCapture(arguments);
    case Action::kDoctor:
      return RunDoctor(arguments);
    case Action::kWait:
      return RunWait(arguments);
    case Action::kGcs:
      return Show(CheckGcs(arguments.gcs_url, arguments.options), arguments);
    case Action::kEnv:
      return RunEnv(arguments);
    case Action::kCompare:
      return RunCompare(arguments);
    case Action::kReport:
    case Action::kProcesses:
    case Action::kMetrics:
      break;
  }
  return Finish(RunMonitor(arguments), arguments);
}

}  // namespace tpuresolve::inline v1
