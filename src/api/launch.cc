#include "tpuresolve/launch.h"

#include "capture/open_session.h"
#include "launch/plan.h"
#include "resolver/host_report.h"
#include "resolver/resolve.h"

namespace tpuresolve::inline v1 {

absl::StatusOr<LaunchSettings> PlanLaunch(const Tpu& tpu,
                                          const LaunchOptions& options) {
  return PlanJob(HostOf(tpu), options);
}

absl::StatusOr<LaunchSettings> ResolveLaunch(const LaunchOptions& launch,
                                             const Options& options) {
  return WithSession(
      options, [&](const Session& session) -> absl::StatusOr<LaunchSettings> {
        ASSIGN_OR_RETURN(const Host host, ResolveHost(session));
        return BlamingArgument(PlanJob(host, launch));
      });
}

}  // namespace tpuresolve::inline v1
