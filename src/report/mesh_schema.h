// The JSON keys of a mesh.

#ifndef TPURESOLVE_REPORT_MESH_SCHEMA_H_
#define TPURESOLVE_REPORT_MESH_SCHEMA_H_

#include "base/json_fields.h"
#include "tpuresolve/mesh.h"

namespace tpuresolve::inline v1 {

template <>
struct Fields<MeshAxis> {
  static void List(auto& value, auto& field) {
    JSON_FIELD(name);
    JSON_FIELD(size);
    JSON_FIELD(physical_axes);
    JSON_FIELD(longest_step);
    JSON_FIELD(rings_per_link);
    JSON_FIELD(crosses_slices);
    JSON_FIELD(all_reduce_seconds);
  }
};

template <>
struct Fields<MeshPlan> {
  static void List(auto& value, auto& field) {
    JSON_FIELD(generation);
    JSON_FIELD(accelerator_type);
    JSON_FIELD(topology);
    JSON_FIELD(chip_bounds);
    JSON_FIELD(twisted);
    JSON_FIELD(offered);
    JSON_FIELD(devices_per_chip);
    JSON_FIELD(num_slices);
    JSON_FIELD(bytes);
    JSON_FIELD(axes);
    JSON_FIELD(device_ids);
    JSON_FIELD(nominal_ids);
  }
};

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_REPORT_MESH_SCHEMA_H_
