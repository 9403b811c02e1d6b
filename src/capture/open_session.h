// How every public call begins: by choosing the live host, a capture or a
// simulation.

#ifndef TPURESOLVE_CAPTURE_OPEN_SESSION_H_
#define TPURESOLVE_CAPTURE_OPEN_SESSION_H_

#include <memory>
#include <utility>

#include "base/status.h"
#include "system/deadline.h"
#include "system/session.h"

namespace tpuresolve::inline v1 {

// Checks `options`, and completes them from the capture that they name.
absl::StatusOr<std::unique_ptr<System>> OpenSystem(Options& options);

// Runs `work` in a new session. A cancellation beats a partial answer.
template <typename Work>
auto WithSession(Options options, Work work)
    -> decltype(work(std::declval<const Session&>())) {
  ASSIGN_OR_RETURN(const std::unique_ptr<System> system, OpenSystem(options));
  const Session session{*system, std::move(options)};
  auto result = work(session);
  if (system->WasCancelled()) return Cancellation();
  RETURN_IF_ERROR(system->Blindness());
  return result;
}

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_CAPTURE_OPEN_SESSION_H_
