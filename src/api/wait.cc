#include "monitor/wait.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "capture/open_session.h"
#include "tpuresolve/doctor.h"

namespace tpuresolve::inline v1 {

absl::StatusOr<Until> ParseUntil(std::string_view name) {
  constexpr auto kStates = std::to_array<std::string_view>(
      {"free", "ready", "preempted", "stopping"});
  const auto* state = std::ranges::find(kStates, Lower(Trim(name)));
  if (state == kStates.end())
    return Invalid("\"{}\" is not one of free, ready, stopping and preempted.",
                   Excerpt(name));
  return static_cast<Until>(state - kStates.begin());
}

absl::StatusOr<Findings> Wait(Until until, const WaitOptions& wait,
                              const Options& options) {
  if (wait.limit && !(wait.limit->count() >= 0))
    return Invalid("The time limit must not be negative.");
  if (wait.slice && until != Until::kReady)
    return WithCause(Cause::kArgument,
                     Invalid("--slice goes only with --until ready."));
  Tpu nothing;  // Judging it tells of a mistyped code.
  RETURN_IF_ERROR(Judge({.ignore = wait.ignore}, nothing));
  WaitOptions cleaned = wait;
  const std::string listed = Lower(Join(wait.ignore));
  const auto codes = SplitList(listed, ", ");
  cleaned.ignore.assign(codes.begin(), codes.end());
  return WithSession(options, [&](const Session& session) {
    return WaitIn(session, until, cleaned);
  });
}

}  // namespace tpuresolve::inline v1
