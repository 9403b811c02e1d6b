#ifndef TPURESOLVE_NET_LIVE_SYSTEM_H_
#define TPURESOLVE_NET_LIVE_SYSTEM_H_

#include <memory>

#include "system/system.h"
#include "tpuresolve/options.h"

namespace tpuresolve::inline v1 {

// This machine. Of `options` it takes the timeout, the environment and the two
// callbacks.
std::unique_ptr<System> NewLiveSystem(const Options& options = {});

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_NET_LIVE_SYSTEM_H_
