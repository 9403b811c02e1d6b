#ifndef TPURESOLVE_LAUNCH_PLAN_H_
#define TPURESOLVE_LAUNCH_PLAN_H_

#include "launch/draft.h"

namespace tpuresolve::inline v1 {

// See the public PlanLaunch. Pure.
absl::StatusOr<LaunchSettings> PlanJob(const Host& host,
                                       const LaunchOptions& options,
                                       Starter starter = Starter::kUnknown);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_LAUNCH_PLAN_H_
