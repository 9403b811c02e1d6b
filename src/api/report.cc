#include "tpuresolve/report.h"

#include <utility>

#include "report/screens.h"
#include "report/show.h"
#include "tpuresolve/export.h"

namespace tpuresolve::inline v1 {
#define TPURESOLVE_SHOW(Value)                                     \
  std::string ToText(const Value& value, const TextStyle& style) { \
    return AsText(value, style, Draw);                             \
  }                                                                \
  std::string ToHtml(const Value& value) { return AsHtml(value, Draw); }
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
TPURESOLVE_SHOW(Tpu)
TPURESOLVE_SHOW(Snapshot)
TPURESOLVE_SHOW(std::vector<MetricTable>)
TPURESOLVE_SHOW(GcsAccess)
TPURESOLVE_SHOW(LaunchSettings)
TPURESOLVE_SHOW(Comparison)
TPURESOLVE_SHOW(std::vector<Finding>)
TPURESOLVE_SHOW(Explanation)
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
#undef TPURESOLVE_SHOW

std::string ToText(const Topology& topology, const TextStyle& style) {
  return AsText(topology, style, Draw);
}

std::string ToText(const std::vector<MetricDescription>& descriptions,
                   const TextStyle& style) {
  return AsText(descriptions, style, Draw);
}

std::string ToDiagnosis(const Tpu& tpu, const TextStyle& style) {
  return AsText(tpu, style, DrawDiagnosis);
}

std::string ToDiagnosisHtml(const Tpu& tpu) {
  return AsHtml(tpu, DrawDiagnosis);
}

}  // namespace tpuresolve::inline v1
