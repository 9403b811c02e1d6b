// The JSON keys of the attached chips.

#ifndef TPURESOLVE_REPORT_LOCAL_SCHEMA_H_
#define TPURESOLVE_REPORT_LOCAL_SCHEMA_H_

#include "report/schema.h"
#include "tpuresolve/local.h"

namespace tpuresolve::inline v1 {

template <>
struct Fields<AttachedChips> {
  static void List(auto& value, auto& field) {
    JSON_FIELD(generation);
    JSON_FIELD(num_chips);
    JSON_FIELD(num_devices);
    JSON_FIELD(chips);
    JSON_FIELD(problem);
  }
};

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_REPORT_LOCAL_SCHEMA_H_
