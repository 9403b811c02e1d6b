// The variables that stand in for the metadata server's tpu-env.

#ifndef TPURESOLVE_LAUNCH_SLICE_VARIABLES_H_
#define TPURESOLVE_LAUNCH_SLICE_VARIABLES_H_

#include "resolver/host.h"
#include "tpuresolve/launch.h"

namespace tpuresolve::inline v1 {

// Sets TPU_SKIP_MDS_QUERY, and what libtpu then reads in place of tpu-env, as
// GKE does. What the settings or the host's variables already say is kept. Does
// nothing where too little of the slice is known.
void AddInPlaceOfTpuEnv(const Host& host, LaunchSettings& settings);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_LAUNCH_SLICE_VARIABLES_H_
