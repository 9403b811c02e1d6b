// A slice as typed values, and the rules that say which slices exist.

#ifndef TPURESOLVE_TOPOLOGY_SLICE_H_
#define TPURESOLVE_TOPOLOGY_SLICE_H_

#include <array>
#include <optional>
#include <string>
#include <vector>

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

// Whether the rules allow that size, however large.
bool SizeExists(const Generation& generation, int chips);
// The most chips that one slice can have.
int MostChips(const Generation& generation);
// Whether a pod holds that shape.
bool IsOffered(const Generation& generation, const Extent& shape);
// The shapes of a size that exists, with their sides in rising order.
std::vector<Extent> ShapesOfSize(const Generation& generation, int chips);
std::array<bool, 3> WrapOf(const Generation& generation, const Extent& shape);
absl::Status NoSuchSize(const Generation& generation, int chips);
absl::StatusOr<Extent> DefaultShape(const Generation& generation, int chips);

// Checks `shape` against the generation's rules. `chips_per_host` matters only
// for eight-chip slices, which are one VM unless it is 4.
absl::StatusOr<Slice> MakeSlice(const Generation& generation,
                                const Extent& shape, int chips_per_host = 0);

// The same slice as a twisted torus, or an error that names those that exist.
absl::StatusOr<Slice> Twisted(Slice slice);
// Whether the platform's word that this slice is twisted can be true.
bool MayBeTwisted(const Slice& slice);

HostCounts CountsOfHost(const Generation& generation, int chips);
SliceCounts CountsOf(const Slice& slice);

// To and from the public value.
Topology ToTopology(const Slice& slice);
absl::StatusOr<Slice> SliceOf(const Topology& topology);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_TOPOLOGY_SLICE_H_
