#ifndef TPURESOLVE_CAPTURE_SIMULATION_H_
#define TPURESOLVE_CAPTURE_SIMULATION_H_

#include <string_view>

#include "capture/capture.h"

namespace tpuresolve::inline v1 {

// The capture that worker 0 of an idle, healthy slice of `type` would give.
absl::StatusOr<Capture> SimulateHost(std::string_view type);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_CAPTURE_SIMULATION_H_
