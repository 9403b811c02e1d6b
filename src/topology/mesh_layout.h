// Chooses which device stands where in a mesh.

#ifndef TPURESOLVE_TOPOLOGY_MESH_LAYOUT_H_
#define TPURESOLVE_TOPOLOGY_MESH_LAYOUT_H_

#include <vector>

#include "topology/device_grid.h"

namespace tpuresolve::inline v1 {

// The ids of `slices` grids, in row order. The sizes come from FitAxes().
std::vector<int> LayOutMesh(const DeviceGrid& grid,
                            const std::vector<int>& sizes, int slices);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_TOPOLOGY_MESH_LAYOUT_H_
