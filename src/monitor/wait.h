#ifndef TPURESOLVE_MONITOR_WAIT_H_
#define TPURESOLVE_MONITOR_WAIT_H_

#include "base/findings.h"
#include "system/session.h"
#include "tpuresolve/wait.h"

namespace tpuresolve::inline v1 {

// Wait(), within a session.
absl::StatusOr<Findings> WaitIn(const Session& session, Until until,
                                const WaitOptions& wait);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_MONITOR_WAIT_H_
