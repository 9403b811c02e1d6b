// Boxes of chips, as variables and people spell them.

#ifndef TPURESOLVE_TOPOLOGY_EXTENT_H_
#define TPURESOLVE_TOPOLOGY_EXTENT_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "tpuresolve/topology.h"

namespace tpuresolve::inline v1 {

// "4x4", "4x4x8" or "2,2,1". Missing axes are 1. A fourth number, which
// PyTorch appends for the two devices of a 7x chip, is dropped.
absl::StatusOr<Extent> ParseExtent(std::string_view text);
// That fourth number, or 0.
int DeviceAxisOf(std::string_view bounds);

std::string BoundsText(const Extent& extent);  // "2,2,1"
int Volume(const Extent& extent);
Extent Product(const Extent& a, const Extent& b);  // Axis by axis.

absl::Status TooManyChips(std::string_view text);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_TOPOLOGY_EXTENT_H_
