#include "bridge.h"
#include "report/launch_schema.h"

namespace tpuresolve::inline v1 {

void BindLaunch(nb::module_& module) {
  module.def("launch", [](Text engine, const std::vector<int>& chips,
                          bool this_host, std::optional<int> port,
                          Keywords keywords) {
    return WithOptions(
        keywords, [&](const Options& options) -> absl::StatusOr<std::string> {
          ASSIGN_OR_RETURN(const Engine parsed, ParseEngine(engine));
          return AsJson(
              ResolveLaunch({parsed, chips, this_host, port}, options));
        });
  });
  BindRenderer(module, "render_launch", FromJson<LaunchSettings>);
}

}  // namespace tpuresolve::inline v1
