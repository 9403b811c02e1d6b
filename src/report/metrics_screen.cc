#include <algorithm>

#include "base/format.h"
#include "report/screens.h"
#include "report/summary.h"

namespace tpuresolve::inline v1 {
namespace {

std::string ShowMetricValue(const MetricValue& value, const std::string& unit) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "yes" : "no";
  const auto* whole = std::get_if<int64_t>(&value);
  const auto* real = std::get_if<double>(&value);
  if (whole == nullptr && real == nullptr) return "-";
  const double number = real != nullptr ? *real : static_cast<double>(*whole);
  if (unit == "bytes") return Gibibytes(number);
  if (unit == "%") return Format("{:.2f}%", number);
  return (real != nullptr ? Format("{:.2f}", number) : std::to_string(*whole)) +
         (unit.empty() ? "" : " " + unit);
}

}  // namespace

void Draw(const std::vector<MetricTable>& metrics, Page& page) {
  for (const MetricTable& table : metrics) {
    page.Gap();
    if (table.rows.empty() || table.columns.empty()) {
      page.Paragraph(
          Format("{}: {}", table.name, table.unavailable.value_or("No data.")));
      continue;
    }
    page.Paragraph(table.name, Ink::kBold);
    Strings headers;
    for (const MetricColumn& column : table.columns) {
      std::string& header = headers.emplace_back(
          Cut(column.key, column.unit == "%" ? "_percent" : "_bytes").first);
      std::ranges::replace(header, '_', ' ');
    }
    Rows rows;
    for (const std::vector<MetricValue>& values : table.rows) {
      std::vector<Cell>& row = rows.emplace_back();
      for (size_t i = 0; i < std::min(values.size(), headers.size()); ++i)
        row.push_back({ShowMetricValue(values[i], table.columns[i].unit)});
    }
    page.Table(headers, std::move(rows));
  }
}

}  // namespace tpuresolve::inline v1
