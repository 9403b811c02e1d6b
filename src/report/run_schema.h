// The JSON keys of a plan to start a command.

#ifndef TPURESOLVE_REPORT_RUN_SCHEMA_H_
#define TPURESOLVE_REPORT_RUN_SCHEMA_H_

#include "report/launch_schema.h"
#include "tpuresolve/run.h"

namespace tpuresolve::inline v1 {

template <>
struct Fields<RunPlan> {
  static void List(auto& value, auto& field) {
    JSON_FIELD(settings);
    JSON_FIELD(numa_node);
    JSON_FIELD(cpus);
    JSON_FIELD(findings);
    JSON_FIELD(passed);
  }
};

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_REPORT_RUN_SCHEMA_H_
