// Each check looks at one thing and adds what it finds to `tpu.findings`.

#ifndef TPURESOLVE_DOCTOR_CHECKS_H_
#define TPURESOLVE_DOCTOR_CHECKS_H_

#include <vector>

#include "base/findings.h"
#include "system/session.h"
#include "vm_arch/python_environment.h"

namespace tpuresolve::inline v1 {

// The host (host_checks.cc).
void CheckDriver(System& system, Tpu& tpu);
void CheckDeviceNodes(System& system, Tpu& tpu);
void CheckNodePermissions(System& system, Tpu& tpu);
void CheckChipCount(System& system, Tpu& tpu);
void CheckLockFile(System& system, Tpu& tpu);
void CheckLogFolder(System& system, Tpu& tpu);
void CheckMemlock(System& system, Tpu& tpu);
void CheckHugePages(System& system, Tpu& tpu);

// The variables (variable_checks.cc). Resolving has already set aside those
// that it needed and could not use.
void CheckSliceVariables(System& system, Tpu& tpu);
void CheckChipBounds(System& system, Tpu& tpu);
void CheckProcessBounds(System& system, Tpu& tpu);
void CheckMetricsPorts(System& system, Tpu& tpu);

// The processes (process_checks.cc). Holders must have been found.
void CheckBusy(System& system, const std::vector<int>& listening_ports,
               Tpu& tpu);
void CheckDuplicateRuntimes(System& system, Tpu& tpu);

// The installed packages (package_checks.cc).
void CheckPackages(System& system, const PythonEnvironment& python, Tpu& tpu);

// The rest of the slice, and the cloud (slice_checks.cc).
void RemindOfOtherHosts(System& system, Tpu& tpu);
void CheckNotices(const Session& session, Tpu& tpu);
absl::Status CheckWorkers(const Session& session, int port, Tpu& tpu);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_DOCTOR_CHECKS_H_
