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

// What a check needs.
enum class Needs { kChips, kHolders, kPackages, kMetadata, kNothing };

struct CheckRow {
  std::string_view topic;  // As Tpu::checked lists it.
  Needs needs;
  Findings (*run)(const Exam&);
};

// In the order in which one fault explains another.
constexpr auto kChecks = std::to_array<CheckRow>({
    {"holders", Needs::kHolders, CheckBusy},
    {"driver", Needs::kChips, CheckDriver},
    {"devices", Needs::kChips, CheckDeviceNodes},
    {"devices", Needs::kChips, CheckNodePermissions},
    {"devices", Needs::kChips, CheckChipCount},
    {"host settings", Needs::kChips, CheckLockFile},
    {"host settings", Needs::kChips, CheckLogFolder},
    {"host settings", Needs::kChips, CheckMemlock},
    {"host settings", Needs::kChips, CheckHugePages},
    {"variables", Needs::kChips, CheckSliceVariables},
    {"variables", Needs::kChips, CheckChipBounds},
    {"variables", Needs::kChips, CheckProcessBounds},
    {"variables", Needs::kChips, CheckMetricsPorts},
    {"variables", Needs::kChips, RemindOfOtherHosts},
    {"packages", Needs::kPackages, CheckPackages},
    {"notices", Needs::kMetadata, CheckNotices},
    {"loaded libraries", Needs::kNothing, CheckDuplicateRuntimes},
    {"mounts", Needs::kNothing, CheckMounts},
});

bool Has(const Host& host, Needs needs) {
  switch (needs) {
    case Needs::kChips:
      return host.IsLocal();
    case Needs::kHolders:
      return host.occupancy.has_value();
    case Needs::kPackages:
      return host.python.has_value();
    case Needs::kMetadata:
      return host.IsLocal() &&
             !HasFinding(host.findings, "metadata-unavailable");
    default:
      return true;
  }
}

void RunCheck(const CheckRow& check, const Session& session, Host& host) {
  if (!Has(host, check.needs)) return;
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
  } else {
    host.findings.push_back(MakeFinding(
        "packages-unknown",
        Format("Packages were not checked: {}. Name one with --python.",
               Message(python.status()))));
  }
  return absl::OkStatus();
}

void RunLocalChecks(const Session& session, Host& host) {
  for (const CheckRow& check : kChecks) {
    if (check.needs == Needs::kChips) RunCheck(check, session, host);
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
    RETURN_IF_ERROR(LookAtPackages(session, host));
  }
  for (const CheckRow& check : kChecks) RunCheck(check, session, host);
  // Remote TensorFlow workers have answered, or failed to, while resolving.
  if (doctor.slice && host.architecture == Architecture::kTpuVm &&
      (!host.remote || host.remote->workers.empty())) {
    DropFindings(host.findings, "multi-host");
    ASSIGN_OR_RETURN(Findings found,
                     CheckWorkers({host, session}, doctor.port));
    Add(host.findings, std::move(found));
    host.NoteChecked("other hosts");
  }
  SortFindings(host.findings);
  return host;
}

}  // namespace tpuresolve::inline v1
