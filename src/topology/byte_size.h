// Amounts of memory, as people type them.

#ifndef TPURESOLVE_TOPOLOGY_BYTE_SIZE_H_
#define TPURESOLVE_TOPOLOGY_BYTE_SIZE_H_

#include <cstdint>
#include <string_view>

#include "absl/status/statusor.h"

namespace tpuresolve::inline v1 {

// "140GB", "1.5 TiB", "64Mi" or "1e9". A unit with an "i" counts in 1024s.
absl::StatusOr<int64_t> ParseByteSize(std::string_view text);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_TOPOLOGY_BYTE_SIZE_H_
