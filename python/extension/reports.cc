#include "bridge.h"
#include "report/gcs_schema.h"

namespace tpuresolve::inline v1 {

void BindReports(nb::module_& module) {
  module.def("is_available", [](Keywords keywords) {
    return WithOptions(keywords, [](const Options& options) {
      return absl::StatusOr<bool>(IsAvailable(options));
    });
  });
  module.def("resolve", [](Keywords keywords) {
    return WithOptions(keywords, [](const Options& options) {
      return AsJson(Resolve(options));
    });
  });
  module.def("gcs", [](Text url, Keywords keywords) {
    return WithOptions(keywords, [&](const Options& options) {
      return AsJson(CheckGcs(url, options));
    });
  });
  module.def("capture", [](Keywords keywords) {
    return WithOptions(keywords, CaptureHost);
  });
  BindRenderer(module, "render_report", TpuFromJson);
  BindRenderer(module, "render_gcs", FromJson<GcsAccess>);
}

}  // namespace tpuresolve::inline v1
