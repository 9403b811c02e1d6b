// Estimates how long a ring of devices takes to sum an array that each holds.
// README.md in this folder sets the estimate beside published timings.

#ifndef TPURESOLVE_TOPOLOGY_ALL_REDUCE_H_
#define TPURESOLVE_TOPOLOGY_ALL_REDUCE_H_

#include <optional>
#include <vector>

#include "topology/device_grid.h"

namespace tpuresolve::inline v1 {

// `rings_per_link` says how many rings share a link along x, y and z. The parts
// inside a chip, inside a slice and between slices overlap, so the slowest
// counts. Unset where a speed that matters is unknown.
std::optional<double> AllReduceSeconds(const DeviceGrid& grid,
                                       const std::vector<int>& ring,
                                       const Extent& rings_per_link,
                                       double bytes);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_TOPOLOGY_ALL_REDUCE_H_
