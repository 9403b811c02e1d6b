#ifndef TPURESOLVE_SYSTEM_SUBPROCESS_H_
#define TPURESOLVE_SYSTEM_SUBPROCESS_H_

#include <functional>
#include <vector>

#include "system/environment.h"
#include "system/system.h"

namespace tpuresolve::inline v1 {

// The live System::Run. No shell is involved. A command gets an empty standard
// input, and none of this process's descriptors or signal settings.
std::vector<absl::StatusOr<CommandResult>> RunCommands(
    const std::vector<Command>& commands, const RunLimits& limits,
    const Environment& environment, const std::function<bool()>& cancelled);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_SYSTEM_SUBPROCESS_H_
