#ifndef TPURESOLVE_MONITOR_INSPECT_H_
#define TPURESOLVE_MONITOR_INSPECT_H_

#include "resolver/host.h"
#include "system/session.h"

namespace tpuresolve::inline v1 {

// Adds to a local host what the first screen shows: holders and usage.
void ObserveHost(const Session& session, Host& host);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_MONITOR_INSPECT_H_
