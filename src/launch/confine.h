// --chips and --this-host.

#ifndef TPURESOLVE_LAUNCH_CONFINE_H_
#define TPURESOLVE_LAUNCH_CONFINE_H_

#include <optional>

#include "launch/draft.h"

namespace tpuresolve::inline v1 {

// libtpu's own port in a process whose first device is in slot 0. The usual
// ones, from 8476, stay free for torch_xla, which counts them up by itself.
inline constexpr int kFirstConfinedPort = 8700;

// Narrows the draft's job to one process on the chips that were asked for.
absl::Status Confine(Draft& draft);

// The grid of that many of this host's chips.
std::optional<Extent> GridOnHost(const Host& host, int chips);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_LAUNCH_CONFINE_H_
