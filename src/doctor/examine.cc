#include "doctor/examine.h"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <utility>

#include "base/status.h"
#include "doctor/checks.h"
#include "resolver/resolve.h"
#include "resolver/use.h"

namespace tpuresolve::inline v1 {
namespace {

// The hosts that a check applies to.
bool Anywhere(const Host&) { return true; }
bool OnChips(const Host& host) { return host.IsLocal(); }
bool WithNoTpu(const Host& host) {
  return host.architecture == Architecture::kNone;
}
bool WithHolders(const Host& host) { return host.occupancy.has_value(); }
bool WithPackages(const Host& host) { return host.IsLocal() && host.python; }
bool OnNodeClient(const Host& host) {
  return host.architecture == Architecture::kTpuNode && host.python;
}
bool OnPathways(const Host& host) {
  return host.architecture == Architecture::kPathways;
}
bool WithMetadata(const Host& host) {
  return host.IsLocal() && !HasFinding(host.findings, "metadata-unavailable");
}
// Whether Colab's and Kaggle's hosts need it is not known.
bool WithControlService(const Host& host) {
  return host.IsLocal() && host.generation != nullptr &&
         host.generation->has_control_service &&
         !IsHostedNotebook(host.platform);
}

struct CheckRow {
  std::string_view topic;  // As Tpu::checked lists it.
  bool (*applies)(const Host&);
  Findings (*run)(const Exam&);
};

// In the order in which one fault explains another.
constexpr auto kChecks = std::to_array<CheckRow>({
    {"holders", WithHolders, CheckBusy},
    {"driver", OnChips, CheckDriver},
    {"devices", OnChips, CheckDeviceNodes},
    {"devices", OnChips, CheckNodePermissions},
    {"devices", OnChips, CheckChipCount},
    {"host settings", OnChips, CheckLockFile},
    {"host settings", OnChips, CheckLogFolder},
    {"host settings", OnChips, CheckMemlock},
    {"host settings", OnChips, CheckHugePages},
    {"variables", OnChips, CheckSliceVariables},
    {"variables", OnChips, CheckChipBounds},
    {"variables", OnChips, CheckProcessBounds},
    {"variables", OnChips, CheckMetricsPorts},
    {"variables", OnChips, CheckTpuIsEnabled},
    {"variables", OnChips, CheckXlaFlags},
    {"variables", OnChips, CheckAddressList},
    {"variables", OnChips, CheckLauncherRank},
    {"variables", OnChips, CheckVisibleChips},
    {"variables", OnChips, CheckTpuEnv},
    {"variables", OnChips, RemindOfOtherHosts},
    {"PCI bus", WithNoTpu, CheckTpuIsThere},
    {"control service", WithControlService, CheckControlService},
    {"packages", WithPackages, CheckTensorFlowConflict},
    {"packages", WithPackages, CheckLibtpu},
    {"packages", WithPackages, CheckFrameworkVersions},
    {"packages", OnNodeClient, CheckNodeFramework},
    {"Pathways", OnPathways, CheckPathways},
    {"preemption", WithMetadata, CheckNotices},
    {"loaded libraries", Anywhere, CheckDuplicateRuntimes},
    {"mounts", Anywhere, CheckMounts},
});

// JAX moved its coordinator in 0.8.1.
int PortToTry(const DoctorOptions& doctor, const Host& host) {
  constexpr int kOldCoordinatorPort = 8476;
  const Package* jax = host.python ? host.python->Find("jax") : nullptr;
  const bool is_open = doctor.port == kCoordinatorPort && !doctor.exact_port;
  return is_open && jax != nullptr && !Satisfies(jax->version, ">=0.8.1")
             ? kOldCoordinatorPort
             : doctor.port;
}

void RunCheck(const CheckRow& check, const Session& session, Host& host) {
  if (!check.applies(host)) return;
  Findings found = check.run({host, session});
  host.findings.insert(host.findings.end(), found.begin(), found.end());
  host.NoteChecked(check.topic);
}

}  // namespace

absl::Status LookAtPackages(const Session& session, Host& host) {
  auto python = ReadPythonEnvironment(session);
  if (python.ok()) {
    host.sources["packages"] = python->interpreter;
    host.python = *std::move(python);
  } else if (!session.options.python.empty()) {
    return About("Packages cannot be checked:", python.status());
  } else if (host.IsLocal()) {
    host.findings.push_back(MakeFinding(
        "packages-unknown",
        Format("Packages were not checked: {}. Name one with --python.",
               Message(python.status()))));
  }
  return absl::OkStatus();
}

void RunLocalChecks(const Session& session, Host& host) {
  for (const CheckRow& check : kChecks) {
    if (check.applies == OnChips) RunCheck(check, session, host);
  }
  SortFindings(host.findings);
}

absl::StatusOr<Host> Examine(const Session& session,
                             const DoctorOptions& doctor) {
  RETURN_IF_ERROR(ParsePort(std::to_string(doctor.port)).status());
  ASSIGN_OR_RETURN(Host host, ResolveHost(session));
  if (host.IsLocal()) {
    LookAtHolders(session, host);
    LookAtActivity(session, host);
  }
  if (host.IsLocal() || host.architecture == Architecture::kTpuNode ||
      OnPathways(host))
    RETURN_IF_ERROR(LookAtPackages(session, host));
  if (host.remote && !OnPathways(host))
    host.NoteChecked(host.remote->workers.empty() ? "state" : "workers");
  for (const CheckRow& check : kChecks) RunCheck(check, session, host);
  // Remote TensorFlow workers have answered, or failed to, while resolving.
  if (doctor.slice && host.architecture == Architecture::kTpuVm &&
      (!host.remote || host.remote->workers.empty())) {
    DropFindings(host.findings, "multi-host");
    ASSIGN_OR_RETURN(Findings found,
                     CheckWorkers({host, session}, PortToTry(doctor, host)));
    Add(host.findings, std::move(found));
    host.NoteChecked("other hosts");
  }
  SortFindings(host.findings);
  return host;
}

}  // namespace tpuresolve::inline v1
