// A slice as typed values, and the rules that say which slices exist.

#ifndef TPURESOLVE_TOPOLOGY_SLICE_H_
#define TPURESOLVE_TOPOLOGY_SLICE_H_

#include <array>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "topology/chip_table.h"
#include "topology/extent.h"
#include "tpuresolve/topology.h"

namespace tpuresolve::inline v1 {

// Every slice with several hosts has this many chips on each.
inline constexpr int kPodChipsPerHost = 4;

struct Slice {
  const Generation* generation = nullptr;
  Extent shape{};       // In chips.
  Extent host_shape{};  // The chips of one host.
  std::array<bool, 3> wrap{};
  bool twisted = false;

  int Chips() const { return Volume(shape); }
  int ChipsPerHost() const { return Volume(host_shape); }
  int Hosts() const { return Chips() / ChipsPerHost(); }
  int Devices() const { return Chips() * generation->devices_per_chip; }
  Extent HostBounds() const;
  std::string Type() const;       // "v5litepod-16"
  std::string ShapeName() const;  // "4x4"
};

std::string TypeName(const Generation& generation, int chips);
std::string ShapeText(const Generation& generation, const Extent& shape);

// The chip grid of a VM, or of a process, that has 1, 2, 4 or 8 chips.
std::optional<Extent> GridOfChips(int chips,
                                  const Generation* generation = nullptr);

bool SizeExists(const Generation& generation, int chips);
absl::Status NoSuchSize(const Generation& generation, int chips);
absl::StatusOr<Extent> DefaultShape(const Generation& generation, int chips);

// Checks `shape` against the generation's rules. `chips_per_host` matters only
// for eight-chip slices, which are one VM unless it is 4.
absl::StatusOr<Slice> MakeSlice(const Generation& generation,
                                const Extent& shape, int chips_per_host = 0);

HostCounts CountsOfHost(const Generation& generation, int chips);
SliceCounts CountsOf(const Slice& slice);

// To and from the public value.
Topology ToTopology(const Slice& slice);
absl::StatusOr<Slice> SliceOf(const Topology& topology);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_TOPOLOGY_SLICE_H_
