// The shape of a slice, worked out offline from its accelerator type.

#ifndef TPURESOLVE_TOPOLOGY_H_
#define TPURESOLVE_TOPOLOGY_H_

#include <array>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "tpuresolve/tpu.h"

namespace tpuresolve::inline v1 {

using Extent = std::array<int, 3>;  // x, y, z

struct Topology {
  std::string generation;
  std::string accelerator_type;
  std::string topology;  // "4x4" or "4x4x8", as the generation is spelled.
  Extent chip_bounds{};  // Of the whole slice; z is 1 on flat generations.
  Extent chips_per_host_bounds{};
  Extent host_bounds{};
  std::array<bool, 3> wrap{};
  int devices_per_chip = 1;
  HostCounts host;
  SliceCounts slice;
};

// `type` is any known spelling ("v5e-16", "V5LITEPOD-16", "v5p-4x4x8").
// `shape` picks another shape than the default. `chips_per_host` matters only
// for eight-chip slices, which are one VM unless it is 4.
absl::StatusOr<Topology> DescribeTopology(std::string_view type,
                                          std::string_view shape = {},
                                          int chips_per_host = 0);

// The shape of a resolved slice; kFailedPrecondition if its size is unknown.
absl::StatusOr<Topology> DescribeTopology(const Tpu& tpu);

struct Device {
  int id = 0;
  Extent coords{};
  int core_on_chip = 0;
  // The block of chips that shares a host, numbered like JAX's process index.
  // Which worker holds which block is decided when the slice starts.
  int host = 0;
};

// Requires 0 <= id < *topology.slice.devices.
Device DeviceAt(const Topology& topology, int id);

// A serialized tensorflow.tpu.TopologyProto. The layout is nominal: the real
// assignment of devices to tasks comes from the runtime.
std::string SerializeTopologyProto(const Topology& topology);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_TOPOLOGY_H_
