// The variables that confine a process to one host, or to some of its chips.

#ifndef TPURESOLVE_RESOLVER_CHIP_SUBSET_H_
#define TPURESOLVE_RESOLVER_CHIP_SUBSET_H_

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "tpuresolve/tpu.h"

namespace tpuresolve::inline v1 {

// An empty `chips` means all of this host's.
absl::StatusOr<std::map<std::string, std::string>> ConfineToHost(
    const Tpu& tpu, std::vector<int> chips);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_RESOLVER_CHIP_SUBSET_H_
