// Whether a job could start now.

#ifndef TPURESOLVE_MONITOR_READINESS_H_
#define TPURESOLVE_MONITOR_READINESS_H_

#include "monitor/wait_state.h"
#include "tpuresolve/wait.h"

namespace tpuresolve::inline v1 {

absl::StatusOr<WaitState> LookAtFreedom(const Session& session,
                                        const WaitOptions& wait);

// `waited` is the time so far. The session learns where a named TPU is.
absl::StatusOr<WaitState> LookAtReadiness(Session& session,
                                          const WaitOptions& wait,
                                          Seconds waited);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_MONITOR_READINESS_H_
