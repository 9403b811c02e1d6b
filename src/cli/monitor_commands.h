// What Google's tpu-info does too: the first screen, processes and metrics.

#ifndef TPURESOLVE_CLI_MONITOR_COMMANDS_H_
#define TPURESOLVE_CLI_MONITOR_COMMANDS_H_

#include "cli/arguments.h"

namespace tpuresolve::inline v1 {

// For Action::kReport, kProcesses and kMetrics, once or streaming.
absl::Status RunMonitor(const Arguments& arguments);

absl::Status RunVersion(const Arguments& arguments);
absl::Status RunListMetrics(const Arguments& arguments);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_CLI_MONITOR_COMMANDS_H_
