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
  Check topic;
  bool (*applies)(const Host&);
  Findings (*run)(const Exam&);
};

// In the order in which one fault explains another.
constexpr auto kChecks = std::to_array<CheckRow>({
    {Check::kHolders, WithHolders, CheckBusy},
    {Check::kDriver, OnChips, CheckDriver},
    {Check::kDevices, OnChips, CheckDeviceNodes},
    {Check::kDevices, OnChips, CheckNodePermissions},
    {Check::kDevices, OnChips, CheckChipCount},
    {Check::kHostSettings, OnChips, CheckLockFile},
    {Check::kHostSettings, OnChips, CheckLogFolder},
    {Check::kHostSettings, OnChips, CheckMemlock},
    {Check::kHostSettings, OnChips, CheckHugePages},
    {Check::kVariables, OnChips, CheckSliceVariables},
    {Check::kVariables, OnChips, CheckChipBounds},
    {Check::kVariables, OnChips, CheckProcessBounds},
    {Check::kVariables, OnChips, CheckMetricsPorts},
    {Check::kVariables, OnChips, CheckTpuIsEnabled},
    {Check::kVariables, OnChips, CheckXlaFlags},
    {Check::kVariables, OnChips, CheckAddressList},
    {Check::kVariables, OnChips, CheckLauncherRank},
    {Check::kVariables, OnChips, CheckVisibleChips},
    {Check::kVariables, OnChips, CheckTpuEnv},
    {Check::kVariables, OnChips, RemindOfOtherHosts},
    {Check::kPciBus, WithNoTpu, CheckTpuIsThere},
    {Check::kControlService, WithControlService, CheckControlService},
    {Check::kPackages, WithPackages, CheckTensorFlowConflict},
    {Check::kPackages, WithPackages, CheckLibtpu},
    {Check::kPackages, WithPackages, CheckFrameworkVersions},
    {Check::kPackages, OnNodeClient, CheckNodeFramework},
    {Check::kPathways, OnPathways, CheckPathways},
    {Check::kPreemption, WithMetadata, CheckNotices},
    {Check::kLoadedLibraries, Anywhere, CheckDuplicateRuntimes},
    {Check::kMounts, Anywhere, CheckMounts},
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
    host.NoteChecked(host.remote->workers.empty() ? Check::kState
                                                  : Check::kWorkers);
  for (const CheckRow& check : kChecks) RunCheck(check, session, host);
  // Remote TensorFlow workers have answered, or failed to, while resolving.
  if (doctor.slice && host.architecture == Architecture::kTpuVm &&
      (!host.remote || host.remote->workers.empty())) {
    DropFindings(host.findings, "multi-host");
    ASSIGN_OR_RETURN(Findings found,
                     CheckWorkers({host, session}, PortToTry(doctor, host)));
    Add(host.findings, std::move(found));
    host.NoteChecked(Check::kOtherHosts);
  }
  SortFindings(host.findings);
  return host;
}

}  // namespace tpuresolve::inline v1
