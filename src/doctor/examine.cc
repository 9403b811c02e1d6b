#include "doctor/examine.h"

#include <array>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "doctor/checks.h"
#include "resolver/open_session.h"
#include "resolver/resolve.h"
#include "system/recording_system.h"
#include "tpuresolve/capture.h"
#include "vm_arch/chips.h"
#include "vm_arch/holders.h"
#include "vm_arch/metrics.h"
#include "vm_arch/runtime_service.h"

namespace tpuresolve::inline v1 {
namespace {

// Later checks stay quiet about what an earlier one has explained.
constexpr std::array kLocalChecks = {
    CheckDriver,       CheckDeviceNodes,   CheckNodePermissions,
    CheckChipCount,    CheckLockFile,      CheckLogFolder,
    CheckMemlock,      CheckHugePages,     CheckSliceVariables,
    CheckChipBounds,   CheckProcessBounds, CheckMetricsPorts,
    RemindOfOtherHosts};

void DropFindings(std::string_view code, Tpu& tpu) {
  std::erase_if(tpu.findings,
                [&](const Finding& finding) { return finding.code == code; });
}

void AddActivity(const Session& session, const std::vector<int>& ports,
                 Snapshot& snapshot) {
  Tpu& tpu = snapshot.tpu;
  HostActivity activity =
      CollectActivity(session, {GenerationNamed(tpu.generation.value_or("")),
                                static_cast<int>(tpu.chips.size()), ports});
  tpu.usage = std::move(activity.usage);
  snapshot.latencies = std::move(activity.latencies);
  DropFindings("metrics-unavailable", tpu);
  if (!activity.no_usage_because) {
    tpu.sources["usage"] = "libtpu's metrics service";
  } else if (ports.empty() && !DistinctHolders(tpu.chips).empty()) {
    AddFinding(tpu.findings, "metrics-unavailable",
               "The job serves no metrics here: it may still be starting, use "
               "other TPU_RUNTIME_METRICS_PORTS, or have an old libtpu.");
  } else {
    AddFinding(tpu.findings, "metrics-unavailable", *activity.no_usage_because);
  }
}

absl::Status ExaminePackages(const Session& session, Tpu& tpu) {
  const auto python = ReadPythonEnvironment(session);
  if (python.ok()) {
    tpu.packages = python->Versions();
    tpu.sources["packages"] = python->interpreter;
    CheckPackages(session.system, *python, tpu);
  } else if (!session.options.python.empty()) {
    return About("Packages cannot be checked:", python.status());
  } else {
    AddFinding(tpu.findings, "packages-unknown",
               Format("Packages were not checked: {}. Name one with --python.",
                      Message(python.status())));
  }
  return absl::OkStatus();
}

}  // namespace

std::vector<int> FindUsers(const Session& session, Tpu& tpu) {
  const int hidden = FindHolders(session.system, tpu.chips);
  tpu.sources["holders"] = "/proc";
  DropFindings("holders-hidden", tpu);
  if (hidden > 0) {
    AddFinding(
        tpu.findings, "holders-hidden",
        Format("Some processes cannot be inspected, so a job that takes no "
               "lock may be missed. Seeing all takes {}.",
               session.system.Self().uid == 0 ? "CAP_SYS_PTRACE" : "root"));
  }
  return ListeningMetricsPorts(session);
}

void RunLocalChecks(System& system, Tpu& tpu) {
  for (const auto check : kLocalChecks) check(system, tpu);
}

Snapshot ObserveIn(const Session& session, Tpu tpu) {
  Snapshot snapshot{std::move(tpu)};
  if (!snapshot.tpu.local) return snapshot;
  AddActivity(session, FindUsers(session, snapshot.tpu), snapshot);
  // These two explain a count of accelerators that looks too low.
  if (CountChips(snapshot.tpu.chips, &Chip::present) <
      std::ssize(snapshot.tpu.chips)) {
    CheckDriver(session.system, snapshot.tpu);
    CheckDeviceNodes(session.system, snapshot.tpu);
  }
  SortFindings(snapshot.tpu.findings);
  return snapshot;
}

absl::StatusOr<Snapshot> DoctorIn(const Session& session,
                                  const DoctorOptions& doctor) {
  RETURN_IF_ERROR(ParsePort(std::to_string(doctor.port)).status());
  Snapshot snapshot;
  Tpu& tpu = snapshot.tpu;
  ASSIGN_OR_RETURN(tpu, ResolveIn(session));
  if (tpu.local) {
    const std::vector<int> ports = FindUsers(session, tpu);
    AddActivity(session, ports, snapshot);
    CheckBusy(session.system, ports, tpu);
    RunLocalChecks(session.system, tpu);
    RETURN_IF_ERROR(ExaminePackages(session, tpu));
    if (!HasFinding(tpu.findings, "metadata-unavailable"))
      CheckNotices(session, tpu);
  }
  CheckDuplicateRuntimes(session.system, tpu);
  // Remote TensorFlow workers have answered, or failed to, while resolving.
  if (doctor.slice && tpu.architecture == Architecture::kTpuVm &&
      tpu.remote_workers.empty()) {
    DropFindings("multi-host", tpu);
    RETURN_IF_ERROR(CheckWorkers(session, doctor.port, tpu));
  }
  SortFindings(tpu.findings);
  return snapshot;
}

absl::StatusOr<Snapshot> Inspect(const Options& options) {
  return WithSession(options,
                     [](const Session& session) -> absl::StatusOr<Snapshot> {
                       ASSIGN_OR_RETURN(Tpu tpu, ResolveIn(session));
                       return ObserveIn(session, std::move(tpu));
                     });
}

absl::StatusOr<Snapshot> Observe(Tpu tpu, const Options& options) {
  return WithSession(options,
                     [&](const Session& session) -> absl::StatusOr<Snapshot> {
                       return ObserveIn(session, std::move(tpu));
                     });
}

absl::StatusOr<Tpu> Doctor(const Options& options,
                           const DoctorOptions& doctor) {
  ASSIGN_OR_RETURN(Snapshot snapshot,
                   WithSession(options, [&](const Session& session) {
                     return DoctorIn(session, doctor);
                   }));
  return std::move(snapshot.tpu);
}

absl::StatusOr<std::map<std::string, std::string>> InstalledPackages(
    const Options& options) {
  ASSIGN_OR_RETURN(const PythonEnvironment python,
                   WithSession(options, ReadPythonEnvironment));
  return python.Versions();
}

absl::StatusOr<std::vector<MetricTable>> ReadMetrics(
    const std::vector<MetricRequest>& requests, const Options& options) {
  std::vector<MetricQuery> queries;
  for (const MetricRequest& request : requests) {
    ASSIGN_OR_RETURN(queries.emplace_back(), ParseMetricRequest(request));
  }
  return WithSession(
      options,
      [&](const Session& session) -> absl::StatusOr<std::vector<MetricTable>> {
        const LocalChips local = ScanChips(session.system);
        return CollectMetrics(
            session,
            {local.generation, static_cast<int>(local.chips.size()),
             ListeningMetricsPorts(session)},
            queries);
      });
}

absl::StatusOr<std::string> CaptureHost(const Options& options) {
  return WithSession(
      options, [](const Session& session) -> absl::StatusOr<std::string> {
        Capture capture{.target = session.options.target,
                        .zone = session.options.zone,
                        .project = session.options.project};
        const std::unique_ptr<System> recorder =
            NewRecordingSystem(session.system, capture);
        Options recorded = session.options;
        recorded.python_path
            .clear();  // A replay has only the interpreter's answer.
        const auto result = DoctorIn({*recorder, recorded}, {});
        if (!result.ok())
          capture.note = "Discovery failed: " + Message(result.status());
        return SerializeCapture(capture);
      });
}

}  // namespace tpuresolve::inline v1
