#ifndef TPURESOLVE_CLI_VERSION_H_
#define TPURESOLVE_CLI_VERSION_H_

#include "cli/command.h"

namespace tpuresolve::inline v1 {

// The three lines of Google's --version.
Outcome ShowVersion(const Common& common);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_CLI_VERSION_H_
