#include "tpuresolve/launch.h"

#include "capture/open_session.h"
#include "launch/plan.h"
#include "packages/python_environment.h"
#include "resolver/resolve.h"

namespace tpuresolve::inline v1 {

absl::StatusOr<LaunchSettings> PlanLaunch(const Tpu& tpu,
                                          const LaunchOptions& options) {
  if (tpu.origin == nullptr)
    return Error(Code::kFailedPrecondition,
                 "A saved report does not hold a host's variables. Use "
                 "ResolveLaunch() on the host itself, or on a capture of it.");
  return BlamingArgument(PlanJob(*tpu.origin, options));
}

absl::StatusOr<LaunchSettings> ResolveLaunch(const LaunchOptions& launch,
                                             const Options& options) {
  return WithSession(
      options, [&](const Session& session) -> absl::StatusOr<LaunchSettings> {
        ASSIGN_OR_RETURN(Host host, ResolveHost(session, Dial::kNo));
        if (launch.engine == Engine::kTorch && host.IsLocal()) {
          if (auto python = ReadPythonEnvironment(session); python.ok())
            host.python = *std::move(python);
        }
        return BlamingArgument(PlanJob(host, launch));
      });
}

}  // namespace tpuresolve::inline v1
