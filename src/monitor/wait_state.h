// What one look tells a wait.

#ifndef TPURESOLVE_MONITOR_WAIT_STATE_H_
#define TPURESOLVE_MONITOR_WAIT_STATE_H_

#include <string>
#include <string_view>

#include "base/findings.h"
#include "base/status.h"
#include "resolver/host.h"
#include "system/session.h"

namespace tpuresolve::inline v1 {

inline constexpr Seconds kWaitTick(0.2);
inline constexpr Seconds kRemotePause(1);

struct WaitState {
  std::string obstacle;  // Empty once the wait is over.
  Findings notes;
  Seconds look_again_after = kWaitTick;
};

inline absl::Status Hopeless(std::string_view reason) {
  return Error(Code::kFailedPrecondition, "Waiting cannot help: {}", reason);
}

// A server's trouble may pass, and is then only an obstacle.
inline absl::StatusOr<WaitState> AfterFailure(const absl::Status& failure) {
  if (absl::IsUnavailable(failure) || absl::IsDeadlineExceeded(failure) ||
      absl::IsResourceExhausted(failure) || absl::IsInternal(failure))
    return WaitState{.obstacle = Message(failure),
                     .look_again_after = kRemotePause};
  return failure;
}

// Spares the later looks at a named TPU the search for its zone.
inline void KeepPlace(const Host& host, Options& options) {
  if (host.target.kind != Target::Kind::kName) return;
  options.project = host.target.project;
  options.zone = host.target.zone;
}

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_MONITOR_WAIT_STATE_H_
