// The mesh that JAX's create_device_mesh would make, which ours must not be
// worse than.

#ifndef TPURESOLVE_TOPOLOGY_JAX_ORDER_H_
#define TPURESOLVE_TOPOLOGY_JAX_ORDER_H_

#include <vector>

#include "topology/device_grid.h"

namespace tpuresolve::inline v1 {

// Device ids in row order. The sizes multiply to the grid's devices.
std::vector<int> JaxOrder(const DeviceGrid& grid,
                          const std::vector<int>& sizes);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_TOPOLOGY_JAX_ORDER_H_
