#include "resolver/resolve.h"

#include "base/status.h"
#include "node_arch/target.h"
#include "resolver/local.h"
#include "resolver/slice_shape.h"

namespace tpuresolve::inline v1 {

Host FindLocalHost(System& system) {
  const DetectedPlatform detected = DetectPlatform(system);
  Host host{.simulated = system.IsSimulated(),
            .platform = detected.platform,
            .local = ScanChips(system),
            .variables = HintsFromEnvironment(system)};
  if (host.platform) host.sources["platform"] = detected.source;
  if (host.local.Total() > 0) {
    host.architecture = Architecture::kTpuVm;
    host.generation = ChooseGeneration({host.variables}, host.local).generation;
  }
  return host;
}

absl::StatusOr<Host> FindHost(const Session& session) {
  Host host = FindLocalHost(session.system);
  ASSIGN_OR_RETURN(host.target, ChooseTarget(session, host.local.Total() > 0));
  return host;
}

absl::StatusOr<Host> ResolveHost(const Session& session, Dial dial) {
  ASSIGN_OR_RETURN(Host host, FindHost(session));
  if (IsRemote(host.target)) {
    RETURN_IF_ERROR(ResolveRemote(session, dial, host));
  } else if (host.IsLocal()) {
    ResolveLocal(session, host);
  } else {
    host.sources["architecture"] = kPciDevices;
  }
  host.sources.try_emplace("architecture", host.target.source);
  SortFindings(host.findings);
  return host;
}

bool HasTpu(const Host& host) {
  return IsRemote(host.target) || host.local.Available() > 0;
}

}  // namespace tpuresolve::inline v1
