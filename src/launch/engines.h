// What each engine needs in order to start.

#ifndef TPURESOLVE_LAUNCH_ENGINES_H_
#define TPURESOLVE_LAUNCH_ENGINES_H_

#include <vector>

#include "absl/status/status.h"
#include "base/address.h"
#include "resolver/host.h"
#include "tpuresolve/launch.h"

namespace tpuresolve::inline v1 {

// The job as every engine sees it.
struct Job {
  const Host& host;
  bool confined = false;  // To this host, or to some of its chips.
  Address coordinator;
  bool port_is_given = false;
  // libtpu's numbers of the device nodes that the job gets on this host.
  std::vector<int> devices;
};

// Adds the engine's variables to settings whose rank and size are decided.
absl::Status AddEngineVariables(Engine engine, const Job& job,
                                LaunchSettings& settings);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_LAUNCH_ENGINES_H_
