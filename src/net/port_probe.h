#ifndef TPURESOLVE_NET_PORT_PROBE_H_
#define TPURESOLVE_NET_PORT_PROBE_H_

#include <functional>
#include <vector>

#include "system/deadline.h"
#include "system/system.h"

namespace tpuresolve::inline v1 {

// The live System::Probe.
std::vector<absl::Status> ProbePorts(const std::vector<Address>& addresses,
                                     Seconds timeout,
                                     const std::function<bool()>& cancelled);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_NET_PORT_PROBE_H_
