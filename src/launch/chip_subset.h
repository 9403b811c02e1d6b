// Which sets of a host's chips one process can run on.

#ifndef TPURESOLVE_LAUNCH_CHIP_SUBSET_H_
#define TPURESOLVE_LAUNCH_CHIP_SUBSET_H_

#include <vector>

#include "resolver/host.h"

namespace tpuresolve::inline v1 {

// `chips`, in order, if they form a grid within those that the process was
// given. With none, all of those. They are positions in Host::local.
absl::StatusOr<std::vector<int>> ChooseChips(const Host& host,
                                             std::vector<int> chips);

std::vector<int> AvailableChips(const Host& host);

// The risks of giving one process these chips of its host.
Findings SubsetRisks(const Host& host, const std::vector<int>& chips);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_LAUNCH_CHIP_SUBSET_H_
