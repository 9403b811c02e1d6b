// The command line of tpu-info.

#ifndef TPURESOLVE_CLI_PARSER_H_
#define TPURESOLVE_CLI_PARSER_H_

#include "cli/command.h"

namespace tpuresolve::inline v1 {

// Bad usage is found before anything is looked at.
Outcome ParseAndRun(Strings words);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_CLI_PARSER_H_
