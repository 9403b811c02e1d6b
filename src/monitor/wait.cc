#include "monitor/wait.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "monitor/end_watch.h"
#include "monitor/readiness.h"

namespace tpuresolve::inline v1 {

absl::StatusOr<Findings> WaitIn(const Session& session, Until until,
                                const WaitOptions& wait) {
  System& system = session.system;
  const Seconds start = system.Now();
  const Seconds end =
      start +
      wait.limit.value_or(Seconds(std::numeric_limits<double>::infinity()));
  EndWatch end_watch(until);
  Session look = session;
  const auto look_once = [&]() -> absl::StatusOr<WaitState> {
    // No single look may outlast the limit by much.
    const Seconds left = std::max(end - system.Now(), kWaitTick);
    if (left < session.Timeout(kWorkerTimeout)) look.options.timeout = left;
    const Seconds waited = system.Now() - start;
    if (until == Until::kFree) return LookAtFreedom(look, wait);
    return until == Until::kReady ? LookAtReadiness(look, wait, waited)
                                  : end_watch.Look(look, waited);
  };
  while (true) {
    ASSIGN_OR_RETURN(WaitState state, look_once());
    if (state.obstacle.empty()) return std::move(state.notes);
    if (system.OffRecord() == nullptr)
      return Hopeless("A capture never changes. " + state.obstacle);
    for (Seconds pause = state.look_again_after; pause > Seconds(0);
         pause -= kWaitTick) {
      if (wait.progress) wait.progress(state.obstacle);
      RETURN_IF_ERROR(
          system.Sleep(std::min({pause, kWaitTick, end - system.Now()})));
      if (system.Now() >= end)
        return Error(Code::kDeadlineExceeded, "Gave up after {:g} s. {}",
                     wait.limit->count(), state.obstacle);
    }
  }
}

}  // namespace tpuresolve::inline v1
