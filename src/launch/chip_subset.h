// The variables that confine a process to one host, or to some of its chips.

#ifndef TPURESOLVE_LAUNCH_CHIP_SUBSET_H_
#define TPURESOLVE_LAUNCH_CHIP_SUBSET_H_

#include <vector>

#include "absl/status/statusor.h"
#include "resolver/host.h"
#include "tpuresolve/launch.h"

namespace tpuresolve::inline v1 {

// `chips` are positions in Host::local; none means all that are present.
absl::Status ConfineToHost(const Host& host, std::vector<int> chips,
                           LaunchSettings& settings);

// The risks of giving one process these chips of its host.
Findings SubsetRisks(const Host& host, const std::vector<int>& chips);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_LAUNCH_CHIP_SUBSET_H_
