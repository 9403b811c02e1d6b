#include "bridge.h"
#include "report/explanation_schema.h"

namespace tpuresolve::inline v1 {

void BindDoctor(nb::module_& module) {
  module.def("doctor", [](bool slice, std::optional<int> port,
                          const std::vector<std::string>& ignore, bool strict,
                          Keywords keywords) {
    return WithOptions(keywords, [&](const Options& options) {
      return AsJson(Doctor(options, {slice, port.value_or(kCoordinatorPort),
                                     port.has_value(), ignore, strict}));
    });
  });
  module.def("explain", [](const nb::bytes& log, Keywords keywords) {
    const std::string_view text(log.c_str(), log.size());
    return WithOptions(keywords, [&](const Options& options) {
      return AsJson(Explain(text, options));
    });
  });
  module.def("explain_file", [](const nb::bytes& name, Keywords keywords) {
    const std::string path(name.c_str(), name.size());
    return WithOptions(keywords, [&](const Options& options) {
      return AsJson(ExplainFile(path, options));
    });
  });
  module.def("render_diagnosis", [](Text json, Text form) {
    return Unlocked([&]() -> absl::StatusOr<std::string> {
      ASSIGN_OR_RETURN(const Tpu tpu, TpuFromJson(json));
      return form == "html" ? ToDiagnosisHtml(tpu) : ToDiagnosis(tpu);
    });
  });
  BindRenderer(module, "render_explanation", FromJson<Explanation>);
}

}  // namespace tpuresolve::inline v1
