// The tables made from the runtime's status: cores, sequencers and programs.

#ifndef TPURESOLVE_METRICS_CORE_STATUS_H_
#define TPURESOLVE_METRICS_CORE_STATUS_H_

#include <string_view>

#include "metrics/metric_catalog.h"

namespace tpuresolve::inline v1 {

// Sets the columns for `kind` and adds the rows of one GetTpuRuntimeStatus
// reply.
absl::Status AddStatusRows(MetricKind kind, std::string_view message,
                           MetricTable& table);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_METRICS_CORE_STATUS_H_
