// What libtpu needs, whichever engine loads it.

#ifndef TPURESOLVE_LAUNCH_RUNTIME_H_
#define TPURESOLVE_LAUNCH_RUNTIME_H_

#include <string_view>

#include "launch/draft.h"

namespace tpuresolve::inline v1 {

// Sets TPU_SKIP_MDS_QUERY, and all that libtpu would have read in tpu-env.
// `why` is a sentence. Does nothing where too little of the slice is known.
void StandInForTpuEnv(Draft& draft, std::string_view why);

// Says that the job's hosts are a slice of their own, with no wrap-around.
void DescribeAsSlice(Draft& draft, const Extent& shape,
                     std::string_view reason);

// Keeps a job that has left its slices from waiting for them.
void TurnMegaScaleOff(Draft& draft);

// Whether the job is one process that has left the rest of its slice.
bool HasLeftItsSlice(const Draft& draft);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_LAUNCH_RUNTIME_H_
