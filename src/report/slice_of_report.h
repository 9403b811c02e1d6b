#ifndef TPURESOLVE_REPORT_SLICE_OF_REPORT_H_
#define TPURESOLVE_REPORT_SLICE_OF_REPORT_H_

#include "absl/status/statusor.h"
#include "tpuresolve/topology.h"
#include "tpuresolve/tpu.h"

namespace tpuresolve::inline v1 {

// The slice that a report names, with the report's host marked in it.
absl::StatusOr<Topology> TopologyOfReport(const Tpu& tpu);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_REPORT_SLICE_OF_REPORT_H_
