#include "bridge.h"
#include "report/local_schema.h"
#include "report/run_schema.h"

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
  module.def("plan_run", [](const std::vector<std::string>& command,
                            Text engine, const std::vector<int>& chips,
                            bool this_host, std::optional<int> port,
                            const std::vector<std::string>& ignore, bool strict,
                            bool bind, Keywords keywords) {
    return WithOptions(
        keywords, [&](const Options& options) -> absl::StatusOr<std::string> {
          ASSIGN_OR_RETURN(const Engine parsed, ParseEngine(engine));
          return AsJson(PlanRun(
              {command, {parsed, chips, this_host, port}, ignore, strict, bind},
              options));
        });
  });
  module.def("bind_to_chips", [](std::optional<int> numa_node,
                                 const std::vector<int>& cpus) {
    return ToJson(BindToChips({.numa_node = numa_node, .cpus = cpus}));
  });
  module.def("parse_chips", [](Text text) {
    return Unlocked([&] { return ParseChips(text); });
  });
  module.def("local_chips", [](Keywords keywords) {
    return WithOptions(
        keywords, [](const Options& options) -> absl::StatusOr<std::string> {
          return ToJson(FindAttachedChips(options));
        });
  });
  BindRenderer(module, "render_launch", FromJson<LaunchSettings>);
  BindRenderer(module, "render_run_plan", FromJson<RunPlan>);
  BindRenderer(module, "render_local_chips", FromJson<AttachedChips>);
}

}  // namespace tpuresolve::inline v1
