#include "tpuresolve/topology.h"

#include <string_view>

#include "base/status.h"
#include "resolver/host_report.h"
#include "topology/spelling.h"

namespace tpuresolve::inline v1 {

absl::StatusOr<Topology> DescribeTopology(std::string_view type,
                                          std::string_view shape,
                                          int chips_per_host) {
  ASSIGN_OR_RETURN(const Slice slice, ParseSlice(type, shape, chips_per_host));
  return ToTopology(slice);
}

absl::StatusOr<Topology> DescribeTopology(const Tpu& tpu) {
  ASSIGN_OR_RETURN(const Slice slice, KnownSlice(HostOf(tpu)));
  return ToTopology(slice);
}

}  // namespace tpuresolve::inline v1
