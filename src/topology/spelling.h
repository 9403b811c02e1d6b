// The ways in which people and tools name a slice.

#ifndef TPURESOLVE_TOPOLOGY_SPELLING_H_
#define TPURESOLVE_TOPOLOGY_SPELLING_H_

#include <optional>
#include <string_view>

#include "topology/slice.h"

namespace tpuresolve::inline v1 {

struct AcceleratorType {
  const Generation* generation = nullptr;
  int chips = 0;
  std::optional<Extent> shape;  // From a spelling such as "v5p-4x4x8".
};

bool HasTwistedSuffix(std::string_view text);
std::string_view WithoutTwistedSuffix(std::string_view text);

// Accepts only sizes for which a shape exists.
absl::StatusOr<AcceleratorType> ParseAcceleratorType(std::string_view text);
// The generation that a type names, even if its size makes no sense.
const Generation* GenerationOfType(std::string_view text);

struct MachineType {
  const Generation* generation = nullptr;  // Null unless it has TPUs.
  int chips = 0;
};

// "ct6e-standard-4t", also with a "-tpu" suffix.
MachineType ParseMachineType(std::string_view text);

// See DescribeTopology.
absl::StatusOr<Slice> ParseSlice(std::string_view type,
                                 std::string_view shape = {},
                                 int chips_per_host = 0);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_TOPOLOGY_SPELLING_H_
