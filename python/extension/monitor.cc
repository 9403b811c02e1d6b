#include "bridge.h"

namespace tpuresolve::inline v1 {

void BindMonitor(nb::module_& module) {
  module.def("inspect", [](Keywords keywords) {
    return ToJson(WithOptions(keywords, Inspect).tpu);
  });
  module.def("metric_names", MetricNames);
  module.def("metric", [](Text name, Text filter, Keywords keywords) {
    return WithOptions(keywords, [&](const Options& options) {
      return AsJson(ReadMetrics({{name, filter}}, options));
    });
  });
}

}  // namespace tpuresolve::inline v1
