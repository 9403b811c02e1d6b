// Reading a file that may be too large to hold.

#ifndef TPURESOLVE_SYSTEM_CHUNKS_H_
#define TPURESOLVE_SYSTEM_CHUNKS_H_

#include <functional>
#include <span>
#include <string>

#include "absl/status/status.h"
#include "tpuresolve/options.h"

namespace tpuresolve::inline v1 {

// Hands a file to `take` piece by piece, and stops at its first error. "-" is
// standard input. A pipe or a terminal is waited for until Options::timeout,
// and without one for as long as it takes. `take` may change its piece.
absl::Status ReadInChunks(
    const std::string& path, const Options& options,
    const std::function<absl::Status(std::span<char>)>& take);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_SYSTEM_CHUNKS_H_
