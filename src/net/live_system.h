#ifndef TPURESOLVE_NET_LIVE_SYSTEM_H_
#define TPURESOLVE_NET_LIVE_SYSTEM_H_

#include <functional>
#include <memory>

#include "system/system.h"

namespace tpuresolve::inline v1 {

// This machine. `cancelled` is Options::cancelled.
std::unique_ptr<System> NewLiveSystem(std::function<bool()> cancelled = {});

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_NET_LIVE_SYSTEM_H_
