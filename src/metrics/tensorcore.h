#ifndef TPURESOLVE_METRICS_TENSORCORE_H_
#define TPURESOLVE_METRICS_TENSORCORE_H_

#include "system/session.h"
#include "tpuresolve/monitor.h"

namespace tpuresolve::inline v1 {

// Only libtpu's Python module offers this metric, and it has crashed its
// callers, so it is read in a child process with a deadline.
MetricTable ReadTensorCoreUtilization(const Session& session);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_METRICS_TENSORCORE_H_
