#include <tuple>

#include "bridge.h"
#include "nanobind/stl/array.h"
#include "nanobind/stl/tuple.h"
#include "report/catalogue_schema.h"
#include "report/document.h"
#include "report/mesh_schema.h"
#include "topology/byte_size.h"
#include "topology/chip_table.h"
#include "topology/mesh.h"
#include "topology/mesh_axes.h"

namespace tpuresolve::inline v1 {

namespace {

using MaybeText = const std::optional<std::string>&;
using AxisPairs = std::vector<std::pair<std::string, int>>;
using DeviceRows = std::vector<std::tuple<int, Extent, int, int>>;

absl::StatusOr<std::string> RenderTopology(Text json, Text form) {
  ASSIGN_OR_RETURN(const Topology topology, TopologyFromJson(json));
  if (form == "text") return ToText(topology);
  if (form == "json") return ToJson(topology);
  return form == "svg" ? ToSvg(topology) : SerializeTopologyProto(topology);
}

// Leaves out the devices, which Python asks for only when they are read.
absl::StatusOr<std::string> OutlineJson(const SliceRequest& request,
                                        const Options& options) {
  ASSIGN_OR_RETURN(const Topology topology, FindTopology(request, options));
  return Document(Encode(topology));
}

absl::StatusOr<std::string> RenderMesh(Text json, Text form) {
  ASSIGN_OR_RETURN(const MeshPlan plan, FromJson<MeshPlan>(json));
  RETURN_IF_ERROR(CheckPlan(plan));
  if (form == "text") return ToText(plan);
  return form == "svg" ? ToSvg(plan) : ToHtml(plan);
}

std::optional<int64_t> BytesOf(MaybeText size) {
  if (!size) return std::nullopt;
  return Unlocked([&] { return BlamingArgument(ParseByteSize(*size)); });
}

std::vector<AxisSize> AxesOf(const AxisPairs& pairs) {
  std::vector<AxisSize> axes;
  axes.reserve(pairs.size());
  for (const auto& [name, size] : pairs) axes.push_back({name, size});
  return axes;
}

Topology TopologyIn(Text json) {
  return Unlocked([&] { return TopologyFromJson(json); });
}

PlacedDevices PlacedOf(Text kind, const DeviceRows& rows, MaybeText topology) {
  PlacedDevices placed{.device_kind = kind};
  placed.devices.reserve(rows.size());
  for (const auto& [id, coords, core, slice] : rows)
    placed.devices.push_back({id, coords, core, slice});
  if (topology) placed.topology = TopologyIn(*topology);
  return placed;
}

void BindMeshes(nb::module_& module) {
  module.def("parse_axes", [](Text text) {
    AxisPairs pairs;
    for (const AxisSize& axis :
         Unlocked([&] { return BlamingArgument(ParseAxes(text)); }))
      pairs.emplace_back(axis.name, axis.size);
    return pairs;
  });
  module.def(
      "mesh", [](Text type, Text shape, bool twisted, int slices,
                 const AxisPairs& axes, MaybeText bytes, Keywords keywords) {
        const MeshRequest request{
            {type, shape, twisted, slices}, AxesOf(axes), BytesOf(bytes)};
        return WithOptions(keywords, [&](const Options& options) {
          return AsJson(PlanMesh(request, options));
        });
      });
  module.def("arrange_devices", [](Text kind, const DeviceRows& rows,
                                   MaybeText topology, const AxisPairs& axes) {
    const PlacedDevices placed = PlacedOf(kind, rows, topology);
    Arrangement arranged =
        Unlocked([&] { return ArrangeDevices(placed, AxesOf(axes)); });
    return std::pair(std::move(arranged.shape), std::move(arranged.order));
  });
  module.def(
      "score_mesh", [](Text kind, const DeviceRows& rows, MaybeText topology,
                       const AxisPairs& axes, MaybeText size) {
        const PlacedDevices placed = PlacedOf(kind, rows, topology);
        const std::optional<int64_t> bytes = BytesOf(size);
        return Unlocked(
            [&] { return AsJson(ScoreMesh(placed, AxesOf(axes), bytes)); });
      });
  module.def("render_mesh", [](Text json, Text form) {
    return Unlocked([&] { return RenderMesh(json, form); });
  });
}

}  // namespace

void BindTopology(nb::module_& module) {
  module.def("topology", [](Text type, Text shape, bool twisted, int slices,
                            Keywords keywords) {
    return WithOptions(keywords, [&](const Options& options) {
      return OutlineJson({type, shape, twisted, slices}, options);
    });
  });
  module.def("render_topology", [](Text json, Text form) {
    const std::string rendered =
        Unlocked([&] { return RenderTopology(json, form); });
    return nb::bytes(rendered.data(), rendered.size());
  });
  module.def("neighbors", [](Text json, int id) {
    const Topology topology = TopologyIn(json);
    return Unlocked([&] { return Neighbors(topology, id); });
  });
  module.def("hops", [](Text json, int from_id, int to_id) {
    const Topology topology = TopologyIn(json);
    return Unlocked([&] { return Hops(topology, from_id, to_id); });
  });
  module.def("generation_name",
             [](Text spelling) -> std::optional<std::string> {
               const Generation* generation = GenerationSpelled(spelling);
               if (generation == nullptr) return std::nullopt;
               return std::string(generation->name);
             });
  module.def("types", [](MaybeText generation, std::optional<int> chips,
                         MaybeText min_hbm) {
    const TypeFilter filter{generation, chips, BytesOf(min_hbm)};
    return Unlocked([&] { return AsJson(ListTypes(filter)); });
  });
  BindRenderer<TypeTable>(module, "render_types", FromJson<TypeTable>);
  BindMeshes(module);
}

}  // namespace tpuresolve::inline v1
