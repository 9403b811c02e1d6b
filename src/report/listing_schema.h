// The JSON keys of a project's TPUs.

#ifndef TPURESOLVE_REPORT_LISTING_SCHEMA_H_
#define TPURESOLVE_REPORT_LISTING_SCHEMA_H_

#include "report/schema.h"
#include "tpuresolve/listing.h"

namespace tpuresolve::inline v1 {

template <>
struct Fields<ListedTpu> {
  static void List(auto& value, auto& field) {
    JSON_FIELD(name);
    JSON_FIELD(kind);
    JSON_FIELD(accelerator_type);
    JSON_FIELD(state);
    JSON_FIELD(zone);
    JSON_FIELD(topology);
    JSON_FIELD(hosts);
    JSON_FIELD(count);
    JSON_FIELD(health);
    JSON_FIELD(spot);
    JSON_FIELD(created);
    JSON_FIELD(age_seconds);
    JSON_FIELD(maintenance);
    JSON_FIELD(full_name);
  }
};

template <>
struct Fields<TpuList> {
  static void List(auto& value, auto& field) {
    JSON_FIELD(project);
    JSON_FIELD(zone);
    JSON_FIELD(complete);
    JSON_FIELD(tpus);
    JSON_FIELD(findings);
  }
};

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_REPORT_LISTING_SCHEMA_H_
