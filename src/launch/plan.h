#ifndef TPURESOLVE_LAUNCH_PLAN_H_
#define TPURESOLVE_LAUNCH_PLAN_H_

#include "resolver/host.h"
#include "tpuresolve/launch.h"

namespace tpuresolve::inline v1 {

// See the public PlanLaunch. Pure.
absl::StatusOr<LaunchSettings> PlanJob(const Host& host,
                                       const LaunchOptions& options);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_LAUNCH_PLAN_H_
