#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "protozero/pbf_writer.hpp"
#include "tpuresolve/topology.h"

namespace tpuresolve::inline v1 {

Device DeviceAt(const Topology& topology, int id) {
  Device device{.id = id, .core_on_chip = id % topology.devices_per_chip};
  // Chips and hosts are both numbered with x changing fastest.
  int rest = id / topology.devices_per_chip;
  int host_stride = 1;
  for (size_t axis = 0; axis < device.coords.size(); ++axis) {
    device.coords[axis] = rest % topology.chip_bounds[axis];
    rest /= topology.chip_bounds[axis];
    device.host += device.coords[axis] / topology.chips_per_host_bounds[axis] *
                   host_stride;
    host_stride *= topology.host_bounds[axis];
  }
  return device;
}

std::string SerializeTopologyProto(const Topology& topology) {
  std::vector<std::vector<int32_t>> by_task(
      static_cast<size_t>(*topology.slice.hosts));
  for (int id = 0; id < *topology.slice.devices; ++id) {
    const Device device = DeviceAt(topology, id);
    auto& task = by_task[static_cast<size_t>(device.host)];
    task.insert(task.end(), {device.coords[0], device.coords[1],
                             device.coords[2], device.core_on_chip});
  }
  std::vector<int32_t> coordinates;
  for (const auto& task : by_task)
    coordinates.insert(coordinates.end(), task.begin(), task.end());
  const auto& [x, y, z] = topology.chip_bounds;
  const std::array mesh_shape = {x, y, z, topology.devices_per_chip};

  std::string bytes;
  protozero::pbf_writer writer(bytes);
  writer.add_packed_int32(1, mesh_shape.begin(), mesh_shape.end());
  writer.add_int32(2, *topology.slice.hosts);
  writer.add_int32(3, *topology.host.devices);
  writer.add_packed_int32(4, coordinates.begin(), coordinates.end());
  return bytes;
}

}  // namespace tpuresolve::inline v1
