// JAX, and other programs that load libtpu through PJRT.

#ifndef TPURESOLVE_LAUNCH_JAX_H_
#define TPURESOLVE_LAUNCH_JAX_H_

#include "launch/draft.h"

namespace tpuresolve::inline v1 {

absl::Status AddJax(Draft& draft);
absl::Status AddPjrt(Draft& draft);

// The port at which the installed JAX meets when it is left to itself.
int UsualJaxPort(const Host& host);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_LAUNCH_JAX_H_
