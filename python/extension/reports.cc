// The public calls. Results cross as the JSON that tpu-info prints.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/status.h"
#include "bridge.h"
#include "report/printable.h"
#include "topology/chip_table.h"

namespace tpuresolve::inline v1 {
namespace {

using Text = const std::string&;
using Keywords = const nb::dict&;

template <typename Value>
absl::StatusOr<std::string> AsJson(const absl::StatusOr<Value>& value) {
  RETURN_IF_ERROR(value.status());
  return ToJson(*value);
}

absl::StatusOr<std::string> RenderReport(Text json, Text form) {
  ASSIGN_OR_RETURN(const Tpu tpu, TpuFromJson(json));
  return form == "html" ? ToHtml(tpu) : ToText(tpu);
}

absl::StatusOr<std::string> RenderTopology(Text json, Text form) {
  ASSIGN_OR_RETURN(const Topology topology, TopologyFromJson(json));
  if (form == "text") return ToText(topology);
  return form == "svg" ? ToSvg(topology) : SerializeTopologyProto(topology);
}

void BindDiscovery(nb::module_& module) {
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
  module.def("inspect", [](Keywords keywords) {
    return ToJson(WithOptions(keywords, Inspect).tpu);
  });
  module.def("doctor", [](bool slice, std::optional<int> port,
                          Keywords keywords) {
    return WithOptions(keywords, [&](const Options& options) {
      return AsJson(Doctor(options, {slice, port.value_or(kCoordinatorPort)}));
    });
  });
  module.def("topology", [](Text type, Text shape, Keywords keywords) {
    return WithOptions(keywords, [&](const Options& options) {
      return AsJson(ResolveTopology(type, shape, options));
    });
  });
  module.def("gcs", [](Text url, Keywords keywords) {
    return WithOptions(keywords, [&](const Options& options) {
      return AsJson(CheckGcs(url, options));
    });
  });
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
  module.def("capture", [](Keywords keywords) {
    return WithOptions(keywords, CaptureHost);
  });
  module.def("metric_names", MetricNames);
  module.def("metric", [](Text name, Text filter, Keywords keywords) {
    return WithOptions(keywords, [&](const Options& options) {
      return AsJson(ReadMetrics({{name, filter}}, options));
    });
  });
}

void BindPureCalls(nb::module_& module) {
  module.def("render_report", [](Text json, Text form) {
    return Unlocked([&] { return RenderReport(json, form); });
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

void BindWaiting(nb::module_& module) {
  module.def("wait", [](Text state, std::optional<double> limit,
                        Keywords keywords) {
    return WithOptions(
        keywords, [&](const Options& options) -> absl::StatusOr<std::string> {
          ASSIGN_OR_RETURN(const Until until, ParseUntil(state));
          return AsJson(Wait(
              until, {limit ? std::optional(Seconds(*limit)) : std::nullopt},
              options));
        });
  });
  nb::class_<PreemptionWatcher>(module, "Watcher")
      .def("__init__",
           [](PreemptionWatcher* self) {
             // The GIL stays held, so that no other thread can fork meanwhile.
             new (self) PreemptionWatcher();
           })
      .def("preempted", &PreemptionWatcher::preempted)
      .def("problem",
           [](const PreemptionWatcher& watcher) {
             return Printable(Message(watcher.health()));
           })
      .def("cancel", &PreemptionWatcher::Cancel)
      .def("next",
           [](PreemptionWatcher& watcher,
              double seconds) -> std::optional<std::pair<bool, std::string>> {
             const auto notice =
                 Unlocked([&] { return watcher.Next(Seconds(seconds)); });
             if (!notice) return std::nullopt;
             return std::pair(notice->kind == Interruption::Kind::kPreempted,
                              notice->detail);
           });
}

}  // namespace

void BindReports(nb::module_& module) {
  BindDiscovery(module);
  BindPureCalls(module);
  BindWaiting(module);
}

}  // namespace tpuresolve::inline v1
