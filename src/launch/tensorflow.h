#ifndef TPURESOLVE_LAUNCH_TENSORFLOW_H_
#define TPURESOLVE_LAUNCH_TENSORFLOW_H_

#include "launch/draft.h"

namespace tpuresolve::inline v1 {

absl::Status AddTensorFlow(Draft& draft);
absl::Status AddTpuStrategy(Draft& draft);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_LAUNCH_TENSORFLOW_H_
