#include "bridge.h"
#include "topology/chip_table.h"

namespace tpuresolve::inline v1 {

namespace {

absl::StatusOr<std::string> RenderTopology(Text json, Text form) {
  ASSIGN_OR_RETURN(const Topology topology, TopologyFromJson(json));
  if (form == "text") return ToText(topology);
  return form == "svg" ? ToSvg(topology) : SerializeTopologyProto(topology);
}

}  // namespace

void BindTopology(nb::module_& module) {
  module.def("topology", [](Text type, Text shape, Keywords keywords) {
    return WithOptions(keywords, [&](const Options& options) {
      return AsJson(ResolveTopology(type, shape, options));
    });
  });
  module.def("render_topology", [](Text json, Text form) {
    const std::string rendered =
        Unlocked([&] { return RenderTopology(json, form); });
    return nb::bytes(rendered.data(), rendered.size());
  });
  module.def("generation_name",
             [](Text spelling) -> std::optional<std::string> {
               const Generation* generation = GenerationNamed(spelling);
               if (generation == nullptr) return std::nullopt;
               return std::string(generation->name);
             });
}

}  // namespace tpuresolve::inline v1
