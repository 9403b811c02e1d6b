// --streaming: one frame after another, until interrupted.

#ifndef TPURESOLVE_CLI_STREAM_H_
#define TPURESOLVE_CLI_STREAM_H_

#include <functional>
#include <string>

#include "cli/arguments.h"

namespace tpuresolve::inline v1 {

// Draws the current state. `cancelled` turns true on an interrupt.
using DrawFrame = std::function<absl::StatusOr<std::string>(
    const std::function<bool()>& cancelled)>;

// On a terminal each frame replaces the last; elsewhere frames follow on.
absl::Status Stream(const Arguments& arguments, const DrawFrame& draw);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_CLI_STREAM_H_
