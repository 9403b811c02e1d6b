// The JSON keys of a slice's shape.

#ifndef TPURESOLVE_REPORT_TOPOLOGY_SCHEMA_H_
#define TPURESOLVE_REPORT_TOPOLOGY_SCHEMA_H_

#include "report/schema.h"
#include "tpuresolve/topology.h"

namespace tpuresolve::inline v1 {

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
  }
};

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_REPORT_TOPOLOGY_SCHEMA_H_
