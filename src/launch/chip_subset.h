// The variables that confine a process to one host, or to some of its chips.

#ifndef TPURESOLVE_LAUNCH_CHIP_SUBSET_H_
#define TPURESOLVE_LAUNCH_CHIP_SUBSET_H_

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "resolver/host.h"

namespace tpuresolve::inline v1 {

// An empty `chips` means all of this host's.
absl::StatusOr<std::map<std::string, std::string>> ConfineToHost(
    const Host& host, std::vector<int> chips);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_LAUNCH_CHIP_SUBSET_H_
