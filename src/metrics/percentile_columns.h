// The percentile columns of a table, for libtpu's histograms and Prometheus's.

#ifndef TPURESOLVE_METRICS_PERCENTILE_COLUMNS_H_
#define TPURESOLVE_METRICS_PERCENTILE_COLUMNS_H_

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "metrics/metric_catalog.h"
#include "tpuresolve/monitor.h"

namespace tpuresolve::inline v1 {

// A percentile past a histogram's last bucket has no value. Its table then
// ends with this column, which holds the bound that the percentile is above.
inline constexpr std::string_view kAboveColumn = "above";

struct Estimate {
  std::optional<double> value;  // Unset when there are no samples.
  bool is_lower_bound = false;
};

void AddPercentileColumns(std::span<const Percentile> percentiles,
                          std::string_view unit, MetricTable& table);
// Adds the cells of one histogram to the end of `row`.
void AddPercentileCells(std::span<const Estimate> estimates,
                        std::vector<MetricValue>& row);
// Drops the column kAboveColumn if no row needs it.
void TrimAboveColumn(MetricTable& table);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_METRICS_PERCENTILE_COLUMNS_H_
