#include "cli/subcommands.h"

namespace tpuresolve::inline v1 {

Action DeclareMesh(CLI::App&) {
  return [](const Common&) -> Outcome { return BadUsage("Not built."); };
}

}  // namespace tpuresolve::inline v1
