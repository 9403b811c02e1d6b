// The rules that lead from an accelerator type to a shape.

#ifndef TPURESOLVE_TOPOLOGY_SHAPE_H_
#define TPURESOLVE_TOPOLOGY_SHAPE_H_

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "topology/chip_table.h"
#include "tpuresolve/topology.h"

namespace tpuresolve::inline v1 {

// Every slice with several hosts has this many chips on each.
inline constexpr int kPodChipsPerHost = 4;

struct AcceleratorType {
  const Generation* generation = nullptr;
  int chips = 0;
  std::optional<Extent> shape;  // From a spelling such as "v5p-4x4x8".
};

// Accepts only sizes for which a shape exists.
absl::StatusOr<AcceleratorType> ParseAcceleratorType(std::string_view text);
// The generation that a type names, even if its size makes no sense.
const Generation* GenerationOfType(std::string_view text);
std::string TypeName(const Generation& generation, int chips);

// "4x4", "4x4x8" or "2,2,1". Missing axes are 1. A fourth number, which
// torch_xla appends for the cores of a 7x chip, is dropped.
absl::StatusOr<Extent> ParseExtent(std::string_view text);
std::string BoundsText(const Extent& extent);  // "2,2,1"
int Volume(const Extent& extent);

// The chip grid of a VM, or of a process, that has 1, 2, 4 or 8 chips.
std::optional<Extent> GridOfChips(int chips);

absl::StatusOr<Extent> DefaultShape(const Generation& generation, int chips);

// Checks `shape` against the generation's rules. See DescribeTopology.
absl::StatusOr<Topology> MakeTopology(const Generation& generation,
                                      const Extent& shape,
                                      int chips_per_host = 0);

// Copies the shape's facts into a report.
void ApplyTopology(const Topology& topology, Tpu& tpu);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_TOPOLOGY_SHAPE_H_
