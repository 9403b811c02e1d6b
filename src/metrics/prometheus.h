// The metrics that Orbax and Grain serve as Prometheus text.

#ifndef TPURESOLVE_METRICS_PROMETHEUS_H_
#define TPURESOLVE_METRICS_PROMETHEUS_H_

#include <string>
#include <string_view>

#include "metrics/metric_catalog.h"
#include "system/session.h"

namespace tpuresolve::inline v1 {

// The text served for kOrbax or kGrain. The error is a whole sentence.
absl::StatusOr<std::string> ScrapePrometheus(const Session& session,
                                             MetricKind kind);

// A row per series: its value or, for a histogram, its count, its mean and
// percentiles 5, 50, 95 and 99.
MetricTable TabulatePrometheus(const MetricSpec& spec, std::string_view text);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_METRICS_PROMETHEUS_H_
