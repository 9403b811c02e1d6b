// Every metric name, and where its values come from.

#ifndef TPURESOLVE_METRICS_METRIC_CATALOG_H_
#define TPURESOLVE_METRICS_METRIC_CATALOG_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tpuresolve/monitor.h"

namespace tpuresolve::inline v1 {

enum class MetricKind {
  // From libtpu's gRPC service.
  kMemory,
  kDutyCycle,
  kDeviceGauge,
  kDeviceDistribution,
  kSizeDistribution,  // One row per buffer size; takes the percentile filter.
  kDistribution,
  kCores,
  kSequencers,
  kSequencersWithHlo,
  kQueuedPrograms,
  // From elsewhere.
  kTensorCoreUtilization,
  kOrbax,
  kGrain,
};

struct MetricSpec {
  std::string_view name;
  MetricKind kind;
  // The service's name for it, or a Prometheus family.
  std::string_view source;
  std::string_view unit;
  std::string_view label;  // The Prometheus label that tells rows apart.
  std::string_view meaning;
};

inline constexpr std::string_view kHbmUsedMetric =
    "tpu.runtime.hbm.memory.usage.bytes";
inline constexpr std::string_view kHbmTotalMetric =
    "tpu.runtime.hbm.memory.total.bytes";

struct Percentile {
  std::string_view name;
  double fraction;
};

// A checked MetricRequest.
struct MetricQuery {
  const MetricSpec* spec = nullptr;
  std::vector<Percentile> percentiles;
};

absl::StatusOr<MetricQuery> ParseMetricRequest(const MetricRequest& request);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_METRICS_METRIC_CATALOG_H_
