// The JSON keys of the catalogue.

#ifndef TPURESOLVE_REPORT_CATALOGUE_SCHEMA_H_
#define TPURESOLVE_REPORT_CATALOGUE_SCHEMA_H_

#include <array>

#include "report/topology_schema.h"
#include "tpuresolve/catalogue.h"

namespace tpuresolve::inline v1 {

template <>
struct Fields<HostSize> {
  static void List(auto& value, auto& field) {
    JSON_FIELD(chips);
    JSON_FIELD(machine_type);
    JSON_FIELD(vcpus);
    JSON_FIELD(memory_gb);
  }
};

template <>
struct Fields<GenerationRow> {
  static void List(auto& value, auto& field) {
    JSON_FIELD(name);
    JSON_FIELD(cores_per_chip);
    JSON_FIELD(devices_per_chip);
    JSON_FIELD(chip);
    JSON_FIELD(per_device);
    JSON_FIELD(host_sizes);
    JSON_FIELD(pod_chips);
    JSON_FIELD(largest_slice);
    JSON_FIELD(can_twist);
    JSON_FIELD(device_kinds);
    JSON_FIELD(gke_accelerators);
  }
};

template <>
struct Fields<TypeRow> {
  static void List(auto& value, auto& field) {
    JSON_FIELD(accelerator_type);
    JSON_FIELD(generation);
    JSON_FIELD(topology);
    JSON_FIELD(shapes);
    JSON_FIELD(twisted_shapes);
    JSON_FIELD(slice);
    JSON_FIELD(per_slice);
    JSON_FIELD(names);
    JSON_FIELD(headroom_bytes);
  }
};

template <>
struct Fields<ModelUse> {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"train", "serve"});
};

template <>
struct Fields<TypeFilter> {
  static void List(auto& value, auto& field) {
    JSON_FIELD(generation);
    JSON_FIELD(chips);
    JSON_FIELD(min_hbm_bytes);
    JSON_FIELD(params);
    JSON_FIELD(use);
    JSON_FIELD(bytes_per_param);
  }
};

template <>
struct Fields<TypeTable> {
  static void List(auto& value, auto& field) {
    JSON_FIELD(filter);
    JSON_FIELD(needed_hbm_bytes);
    JSON_FIELD(too_small);
    JSON_FIELD(generations);
    JSON_FIELD(types);
  }
};

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_REPORT_CATALOGUE_SCHEMA_H_
