// The variables that confine a process to one host, or to some of its chips.

#ifndef TPURESOLVE_LAUNCH_CHIP_SUBSET_H_
#define TPURESOLVE_LAUNCH_CHIP_SUBSET_H_

#include <vector>

#include "absl/status/statusor.h"
#include "resolver/host.h"
#include "tpuresolve/launch.h"

namespace tpuresolve::inline v1 {

// `chips` are positions in Host::local; none means all that are present.
// Returns libtpu's numbers of their device nodes.
absl::StatusOr<std::vector<int>> ConfineToHost(const Host& host,
                                               std::vector<int> chips,
                                               LaunchSettings& settings);

// Says that the job's hosts are a slice of their own, with no wrap-around.
void DescribeAsSlice(const Generation& generation, const Extent& shape,
                     LaunchSettings& settings);

std::string NumberList(const std::vector<int>& numbers);  // "0,1"

// libtpu's port in the first process of a host.
inline constexpr int kFirstProcessPort = 8476;

// The risks of giving one process these chips of its host.
Findings SubsetRisks(const Host& host, const std::vector<int>& chips);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_LAUNCH_CHIP_SUBSET_H_
