// The JSON keys of a slice's shape.

#ifndef TPURESOLVE_REPORT_TOPOLOGY_SCHEMA_H_
#define TPURESOLVE_REPORT_TOPOLOGY_SCHEMA_H_

#include "report/schema.h"
#include "tpuresolve/topology.h"

namespace tpuresolve::inline v1 {

template <>
struct Fields<PeakFlops> {
  static void List(auto& value, auto& field) {
    JSON_FIELD(bf16);
    JSON_FIELD(int8);
    JSON_FIELD(fp8);
    JSON_FIELD(int4);
    JSON_FIELD(fp4);
  }
};

template <>
struct Fields<ChipFigures> {
  static void List(auto& value, auto& field) {
    JSON_FIELD(hbm_bytes);
    JSON_FIELD(hbm_usable_bytes);
    JSON_FIELD(hbm_bytes_per_second);
    JSON_FIELD(peak_flops);
    JSON_FIELD(ici_links);
    JSON_FIELD(ici_link_bytes_per_second);
    JSON_FIELD(dcn_bytes_per_second);
  }
};

template <>
struct Fields<Capacity> {
  static void List(auto& value, auto& field) {
    JSON_FIELD(hbm_bytes);
    JSON_FIELD(hbm_usable_bytes);
    JSON_FIELD(hbm_bytes_per_second);
    JSON_FIELD(peak_flops);
  }
};

template <>
struct Fields<SliceNames> {
  static void List(auto& value, auto& field) {
    JSON_FIELD(gke_accelerator);
    JSON_FIELD(gke_topology);
    JSON_FIELD(machine_type);
    JSON_FIELD(runtime_version);
    JSON_FIELD(image_family);
    JSON_FIELD(device_kind);
    JSON_FIELD(pathways);
    JSON_FIELD(compile_only);
  }
};

// ToJson() adds the links and the devices.
template <>
struct Fields<Topology> {
  static void List(auto& value, auto& field) {
    JSON_FIELD(generation);
    JSON_FIELD(accelerator_type);
    JSON_FIELD(topology);
    JSON_FIELD(wrap);
    JSON_FIELD(chip_bounds);
    JSON_FIELD(chips_per_host_bounds);
    JSON_FIELD(host_bounds);
    JSON_FIELD(devices_per_chip);
    JSON_FIELD(host);
    JSON_FIELD(slice);
    JSON_FIELD(twisted);
    JSON_FIELD(offered);
    JSON_FIELD(num_links);
    JSON_FIELD(diameter);
    JSON_FIELD(bisection_links);
    JSON_FIELD(chip);
    JSON_FIELD(per_device);
    JSON_FIELD(per_slice);
    JSON_FIELD(names);
    JSON_FIELD(num_slices);
    JSON_FIELD(this_slice);
    JSON_FIELD(this_host);
  }
};

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_REPORT_TOPOLOGY_SCHEMA_H_
