#include "metrics/percentile_columns.h"

#include <algorithm>
#include <string>
#include <variant>

namespace tpuresolve::inline v1 {

void AddPercentileColumns(std::span<const Percentile> percentiles,
                          std::string_view unit, MetricTable& table) {
  for (const Percentile& percentile : percentiles)
    table.columns.push_back({std::string(percentile.name), std::string(unit)});
  table.columns.push_back({std::string(kAboveColumn), std::string(unit)});
}

void AddPercentileCells(std::span<const Estimate> estimates,
                        std::vector<MetricValue>& row) {
  MetricValue above;
  for (const Estimate& estimate : estimates) {
    MetricValue& cell = row.emplace_back();
    if (estimate.value)
      (estimate.is_lower_bound ? above : cell) = *estimate.value;
  }
  row.push_back(above);
}

void TrimAboveColumn(MetricTable& table) {
  const auto has_bound = [](const std::vector<MetricValue>& row) {
    return std::holds_alternative<double>(row.back());
  };
  if (table.columns.empty() || table.columns.back().key != kAboveColumn ||
      std::ranges::any_of(table.rows, has_bound))
    return;
  table.columns.pop_back();
  for (std::vector<MetricValue>& row : table.rows) row.pop_back();
}

}  // namespace tpuresolve::inline v1
