// What a running job's device ids tell: which device file each row of usage
// belongs to, and where this host lies in its slice.

#ifndef TPURESOLVE_RESOLVER_PLACEMENT_H_
#define TPURESOLVE_RESOLVER_PLACEMENT_H_

#include <optional>
#include <vector>

#include "resolver/host.h"
#include "system/system.h"

namespace tpuresolve::inline v1 {

// Sets DeviceUsage::node, for each runtime whose chips can be told.
void JoinUsageToNodes(const Host& host, std::vector<DeviceUsage>& usage);

// Nullopt unless the ids are those of one whole host, in a job that spans the
// slice. Sets DeviceUsage::coords too.
std::optional<Placement> FindPlacement(System& system, const Host& host,
                                       std::vector<DeviceUsage>& usage);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_RESOLVER_PLACEMENT_H_
