#include "resolver/resolve.h"

#include <cstddef>
#include <string>
#include <string_view>

#include "credentials/bucket_access.h"
#include "metadata/hints.h"
#include "node_arch/target.h"
#include "resolver/local.h"
#include "resolver/open_session.h"
#include "tpuresolve/gcs.h"
#include "tpuresolve/resolve.h"

namespace tpuresolve::inline v1 {
namespace {

bool IsRemote(const Target& target) {
  return target.kind == Target::Kind::kAddresses ||
         target.kind == Target::Kind::kName;
}

}  // namespace

absl::StatusOr<Tpu> ResolveIn(const Session& session, Dial dial) {
  const LocalChips local = ScanChips(session.system);
  const bool attached = !local.chips.empty();
  ASSIGN_OR_RETURN(const Target target, ChooseTarget(session, attached));
  Tpu tpu;
  if (IsRemote(target)) {
    ASSIGN_OR_RETURN(tpu, ResolveRemote(session, target, attached, dial));
  } else {
    tpu = attached ? ResolveLocal(session, local) : NoTpu();
  }
  tpu.simulated = session.system.IsSimulated();
  tpu.sources.try_emplace("architecture", target.source);
  if (const Hint platform = DetectPlatform(session.system)) {
    tpu.platform = platform.value;
    tpu.sources["platform"] = platform.source;
  }
  SortFindings(tpu.findings);
  return tpu;
}

absl::StatusOr<Tpu> Resolve(const Options& options) {
  return WithSession(options,
                     [](const Session& session) { return ResolveIn(session); });
}

absl::StatusOr<Topology> ResolveTopology(std::string_view type,
                                         std::string_view shape,
                                         const Options& options) {
  if (!Trim(type).empty()) return DescribeTopology(type, shape);
  ASSIGN_OR_RETURN(const Tpu tpu,
                   WithSession(options, [](const Session& session) {
                     return ResolveIn(session, Dial::kNo);
                   }));
  ASSIGN_OR_RETURN(const Topology own, DescribeTopology(tpu));
  return Trim(shape).empty()
             ? own
             : DescribeTopology(own.accelerator_type, shape, *own.host.chips);
}

absl::StatusOr<Target> FindTarget(const Options& options) {
  return WithSession(options, [](const Session& session) {
    return ChooseTarget(session, !ScanChips(session.system).chips.empty());
  });
}

bool IsAvailable(const Options& options) {
  return WithSession(options,
                     [](const Session& session) -> absl::StatusOr<bool> {
                       const LocalChips local = ScanChips(session.system);
                       ASSIGN_OR_RETURN(
                           const Target target,
                           ChooseTarget(session, !local.chips.empty()));
                       return IsRemote(target) ||
                              CountChips(local.chips, &Chip::available) > 0;
                     })
      .value_or(false);
}

absl::StatusOr<int> CountLocalAccelerators(const Options& options) {
  return WithSession(options,
                     [](const Session& session) -> absl::StatusOr<int> {
                       const LocalChips local = ScanChips(session.system);
                       if (local.accelerators) return *local.accelerators;
                       // On every known generation with VFIO, a node is a
                       // device.
                       size_t nodes = 0;
                       for (const Chip& chip : local.chips)
                         nodes += chip.available ? chip.nodes.size() : 0;
                       return static_cast<int>(nodes);
                     });
}

absl::StatusOr<GcsAccess> CheckGcs(std::string_view url,
                                   const Options& options) {
  ASSIGN_OR_RETURN(const std::string bucket, ParseBucket(url));
  return WithSession(
      options, [&](const Session& session) -> absl::StatusOr<GcsAccess> {
        ASSIGN_OR_RETURN(GcsAccess access, CheckBucketAccess(session, bucket));
        ASSIGN_OR_RETURN(
            const Target target,
            ChooseTarget(session, !ScanChips(session.system).chips.empty()));
        ASSIGN_OR_RETURN(const Tpu tpu, IsRemote(target)
                                            ? ResolveIn(session, Dial::kNo)
                                            : NoTpu());
        access.gcs_devices = tpu.gcs_devices;
        return access;
      });
}

}  // namespace tpuresolve::inline v1
