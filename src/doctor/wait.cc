#include "tpuresolve/wait.h"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/findings.h"
#include "doctor/examine.h"
#include "node_arch/node.h"
#include "resolver/open_session.h"
#include "resolver/resolve.h"
#include "vm_arch/chips.h"
#include "vm_arch/holders.h"

namespace tpuresolve::inline v1 {
namespace {

constexpr Seconds kWaitTick(0.2);

struct WaitState {
  std::string obstacle;  // Empty once the wait is over.
  Findings notes;
  Seconds look_again_after = kWaitTick;
};

absl::Status Hopeless(std::string_view reason) {
  return Error(Code::kFailedPrecondition, "Waiting cannot help: {}", reason);
}

WaitState LookAtUsers(const Session& session, Tpu tpu) {
  tpu.findings.clear();
  const std::vector<int> ports = FindUsers(session, tpu);
  Strings users;
  for (const Holder& holder : DistinctHolders(tpu.chips))
    users.push_back(Describe(holder));
  if (users.empty() && !ports.empty())
    users.push_back(
        Format("a job that serves metrics on port {}", ports.front()));
  return {
      users.empty() ? "" : Format("The TPU is in use by {}.", JoinSome(users)),
      std::move(tpu.findings)};
}

absl::StatusOr<WaitState> LookAtFreedom(const Session& session) {
  const LocalChips local = ScanChips(session.system);
  if (local.chips.empty()) return Hopeless("This machine has no TPU chips.");
  return LookAtUsers(session, {.chips = local.chips});
}

absl::StatusOr<WaitState> LookAtReadiness(const Session& session) {
  constexpr Seconds kRemotePause(1);
  absl::StatusOr<Tpu> tpu = ResolveIn(session);
  if (absl::IsUnavailable(tpu.status()) ||
      absl::IsDeadlineExceeded(tpu.status()) ||
      absl::IsResourceExhausted(tpu.status())) {
    return WaitState{.obstacle = Message(tpu.status()),
                     .look_again_after = kRemotePause};
  }
  RETURN_IF_ERROR(tpu.status());
  if (tpu->architecture == Architecture::kNone)
    return Hopeless("This machine has no TPU chips, and no TPU is named.");
  if (tpu->local) RunLocalChecks(session.system, *tpu);
  SortFindings(tpu->findings);
  if (!HasError(tpu->findings)) {
    if (!tpu->local) return WaitState{};
    WaitState state = LookAtUsers(session, *std::move(tpu));
    state.look_again_after = kRemotePause;
    return state;
  }
  for (const Finding& finding : tpu->findings) {
    // A booting host may yet bind its driver and make its nodes.
    const bool lasting = finding.code.starts_with("env-") ||
                         finding.code == "chip-count-mismatch";
    if (lasting || (finding.code == "node-not-ready" &&
                    !CanBecomeReady(tpu->state.value_or(""))))
      return Hopeless(finding.message);
  }
  return WaitState{.obstacle = tpu->findings.front().message,
                   .look_again_after = kRemotePause};
}

absl::StatusOr<WaitState> LookAtPreemption(PreemptionWatcher& watcher,
                                           Seconds patience) {
  RETURN_IF_ERROR(watcher.Next(patience).status());
  if (watcher.preempted()) return WaitState{};
  const absl::Status health = watcher.health();
  return WaitState{.obstacle = health.ok()
                                   ? "This VM is not being preempted."
                                   : Format("No notice of preemption, and {}.",
                                            Message(health)),
                   .look_again_after = Seconds(0.001)};
}

absl::StatusOr<Findings> WaitIn(const Session& session, Until until,
                                const WaitOptions& wait) {
  System& system = session.system;
  const Seconds end =
      system.Now() +
      wait.limit.value_or(Seconds(std::numeric_limits<double>::infinity()));
  std::optional<PreemptionWatcher> watcher;
  if (until == Until::kPreempted) watcher.emplace(session.options);
  while (true) {
    // No single look may outlast the limit by much.
    Session look = session;
    const Seconds left = std::max(end - system.Now(), kWaitTick);
    if (left < session.Timeout(kWorkerTimeout)) look.options.timeout = left;
    absl::StatusOr<WaitState> state;
    if (watcher) {
      state = LookAtPreemption(*watcher, kWaitTick / 4);
    } else {
      state =
          until == Until::kFree ? LookAtFreedom(look) : LookAtReadiness(look);
    }
    RETURN_IF_ERROR(state.status());
    if (state->obstacle.empty()) return std::move(state->notes);
    if (system.OffRecord() == nullptr)
      return Hopeless("A capture never changes. " + state->obstacle);
    for (Seconds pause = state->look_again_after; pause > Seconds(0);
         pause -= kWaitTick) {
      if (wait.progress) wait.progress(state->obstacle);
      RETURN_IF_ERROR(
          system.Sleep(std::min({pause, kWaitTick, end - system.Now()})));
      if (system.Now() >= end)
        return Error(Code::kDeadlineExceeded, "Gave up after {:g} s. {}",
                     wait.limit->count(), state->obstacle);
    }
  }
}

}  // namespace

absl::StatusOr<Until> ParseUntil(std::string_view name) {
  constexpr auto kStates =
      std::to_array<std::string_view>({"free", "ready", "preempted"});
  const auto* state = std::ranges::find(kStates, Lower(Trim(name)));
  if (state == kStates.end())
    return Invalid("\"{}\" is not one of free, ready and preempted.",
                   Excerpt(name));
  return static_cast<Until>(state - kStates.begin());
}

absl::StatusOr<Findings> Wait(Until until, const WaitOptions& wait,
                              const Options& options) {
  if (wait.limit && !(wait.limit->count() >= 0))
    return Invalid("The time limit must not be negative.");
  return WithSession(options, [&](const Session& session) {
    return WaitIn(session, until, wait);
  });
}

}  // namespace tpuresolve::inline v1
