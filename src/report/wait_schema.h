// The JSON keys of a notice.

#ifndef TPURESOLVE_REPORT_WAIT_SCHEMA_H_
#define TPURESOLVE_REPORT_WAIT_SCHEMA_H_

#include <array>
#include <string_view>

#include "base/json_fields.h"
#include "tpuresolve/wait.h"

namespace tpuresolve::inline v1 {

template <>
struct Fields<Interruption::Kind> {
  static constexpr auto kNames =
      std::to_array<std::string_view>({"preempted", "maintenance"});
};

template <>
struct Fields<Interruption> {
  static void List(auto& value, auto& field) {
    JSON_FIELD(kind);
    JSON_FIELD(detail);
    JSON_FIELD(ends_vm);
  }
};

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_REPORT_WAIT_SCHEMA_H_
