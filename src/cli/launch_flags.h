#ifndef TPURESOLVE_CLI_LAUNCH_FLAGS_H_
#define TPURESOLVE_CLI_LAUNCH_FLAGS_H_

#include "cli/command.h"

namespace tpuresolve::inline v1 {

// --for, --chips, --this-host and --port.
void DeclareLaunchFlags(CLI::App& app, LaunchOptions& launch);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_CLI_LAUNCH_FLAGS_H_
