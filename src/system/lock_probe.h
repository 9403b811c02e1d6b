#ifndef TPURESOLVE_SYSTEM_LOCK_PROBE_H_
#define TPURESOLVE_SYSTEM_LOCK_PROBE_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"

namespace tpuresolve::inline v1 {

// The live System::LockOwner. Call it with all signals blocked.
absl::StatusOr<std::optional<int>> ProbeLock(const std::string& path);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_SYSTEM_LOCK_PROBE_H_
