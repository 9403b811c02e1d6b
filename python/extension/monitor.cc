#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "bridge.h"
#include "report/document.h"
#include "report/schema.h"
#include "tpuresolve/export.h"

namespace tpuresolve::inline v1 {

namespace {

MetricValue DecodeMetricValue(const Json& value) {
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_number_integer()) return value.get<int64_t>();
  if (value.is_number()) return value.get<double>();
  if (value.is_string()) return value.get<std::string>();
  return {};
}

// A table as its JSON has it, with the order of its keys in "columns".
absl::StatusOr<MetricTable> ReadMetricTable(std::string_view text) {
  ASSIGN_OR_RETURN(const Json json, ParseJsonObject(text));
  MetricTable table{.name = TextAt(json, "name")};
  for (const std::string& key : StringsAt(json, "columns"))
    table.columns.push_back({key, TextAt(Member(json, "units"), key)});
  for (const Json& cells : Member(json, "rows")) {
    std::vector<MetricValue>& row = table.rows.emplace_back();
    for (const MetricColumn& column : table.columns)
      row.push_back(DecodeMetricValue(Member(cells, column.key)));
  }
  if (Member(json, "unavailable").is_string())
    table.unavailable = TextAt(json, "unavailable");
  ASSIGN_OR_RETURN(table.findings, Decode<Findings>(Member(json, "findings")));
  return table;
}

absl::StatusOr<std::vector<MetricTable>> Alone(
    const absl::StatusOr<MetricTable>& table) {
  RETURN_IF_ERROR(table.status());
  return std::vector{*table};
}

absl::StatusOr<std::vector<MetricTable>> ReadMetricTables(
    std::string_view text) {
  return Alone(ReadMetricTable(text));
}

void BindExport(nb::module_& module) {
  module.def("query_fields", [] {
    return Document({{"fields", Encode(QueryFields())}});
  });
  module.def("query", [](const Strings& fields, Keywords keywords) {
    return WithOptions(
        keywords, [&](const Options& options) -> absl::StatusOr<std::string> {
          RETURN_IF_ERROR(Query({}, fields).status());
          ASSIGN_OR_RETURN(const Snapshot snapshot, Inspect(options));
          return AsJson(Alone(Query(snapshot.tpu, fields)));
        });
  });
  module.def("prometheus", [](Keywords keywords) {
    return ToPrometheus(WithOptions(keywords, Inspect).tpu);
  });
  module.def("metric_csv", [](Text json, bool header) {
    return ToCsv(Unlocked([&] { return ReadMetricTable(json); }), header);
  });
}

}  // namespace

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
  BindRenderer(module, "render_metric", ReadMetricTables);
  BindExport(module);
}

}  // namespace tpuresolve::inline v1
