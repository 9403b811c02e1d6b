#include <string>

#include "cli/subcommands.h"

namespace tpuresolve::inline v1 {

Action DeclareCapture(CLI::App&) {
  return [](const Common& common) -> Outcome {
    ASSIGN_OR_RETURN(const std::string capture, CaptureHost(common.options));
    return Answer(capture + "\n");
  };
}

}  // namespace tpuresolve::inline v1
