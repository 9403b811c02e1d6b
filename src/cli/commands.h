#ifndef TPURESOLVE_CLI_COMMANDS_H_
#define TPURESOLVE_CLI_COMMANDS_H_

#include "cli/arguments.h"

namespace tpuresolve::inline v1 {

enum ExitStatus { kAnswered = 0, kFailed = 1, kBadUsage = 2 };

ExitStatus Run(const Arguments& arguments);

// Prints `error` as JSON on standard output, or as text on standard error.
ExitStatus Fail(const absl::Status& error, bool json,
                ExitStatus status = kFailed);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_CLI_COMMANDS_H_
