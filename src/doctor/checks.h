// Each check is a function from a host to findings. examine.cc lists them.

#ifndef TPURESOLVE_DOCTOR_CHECKS_H_
#define TPURESOLVE_DOCTOR_CHECKS_H_

#include "base/findings.h"
#include "resolver/host.h"
#include "system/session.h"
#include "tpuresolve/launch.h"
#include "vm_arch/obstacles.h"

namespace tpuresolve::inline v1 {

struct Exam {
  const Host& host;  // With the findings of the checks before.
  const Session& session;
  Engine engine = Engine::kNone;  // The only one that the job uses, if known.
  System& system = session.system;

  // A later check stays quiet about what an earlier one has explained.
  bool Found(FindingCode code) const { return HasFinding(host.findings, code); }
};

// device_checks.cc
Findings CheckDriver(const Exam& exam);
Findings CheckDeviceNodes(const Exam& exam);
Findings CheckNodePermissions(const Exam& exam);
Findings CheckChipCount(const Exam& exam);

// host_checks.cc
Findings CheckLockFile(const Exam& exam);
Findings CheckLogFolder(const Exam& exam);
Findings CheckMemlock(const Exam& exam);
Findings CheckHugePages(const Exam& exam);
Findings CheckControlService(const Exam& exam);
Findings CheckMounts(const Exam& exam);
std::string LogFolder(System& system);  // libtpu's.

// variable_checks.cc. Resolving has already set aside the variables that it
// needed and could not use.
Findings CheckSliceVariables(const Exam& exam);
Findings CheckChipBounds(const Exam& exam);
Findings CheckProcessBounds(const Exam& exam);
Findings CheckMetricsPorts(const Exam& exam);

// job_checks.cc
// Whether the job may be using that package.
bool MayUse(const Exam& exam, const std::string& framework);
Findings CheckTpuIsThere(const Exam& exam);
Findings CheckTpuIsEnabled(const Exam& exam);
Findings CheckXlaFlags(const Exam& exam);
Findings CheckAddressList(const Exam& exam);
Findings CheckLauncherRank(const Exam& exam);
Findings CheckVisibleChips(const Exam& exam);
Findings CheckTorchGrid(const Exam& exam);
Findings CheckTpuEnv(const Exam& exam);

// process_checks.cc
Findings CheckBusy(const Exam& exam);
// `user` is the one who will run the fix.
Finding BusyFinding(const Obstacle& obstacle, const std::string& user,
                    std::optional<Platform> platform);
Findings CheckDuplicateRuntimes(const Exam& exam);

// package_checks.cc
Findings CheckPackages(const Exam& exam);
Findings CheckLibtpuFile(const Exam& exam);

// framework_checks.cc
Findings CheckTensorFlowConflict(const Exam& exam);
Findings CheckNodeFramework(const Exam& exam);

// pathways_checks.cc
Findings CheckPathways(const Exam& exam);

// slice_checks.cc
Findings RemindOfOtherHosts(const Exam& exam);
Findings CheckNotices(const Exam& exam);
// Why the other hosts cannot be tried from here; empty if they can.
std::string WhyWorkersAreOutOfReach(const Host& host);
absl::StatusOr<Findings> CheckWorkers(const Exam& exam, int port);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_DOCTOR_CHECKS_H_
