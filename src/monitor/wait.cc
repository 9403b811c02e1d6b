#include "monitor/wait.h"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/findings.h"
#include "base/status.h"
#include "doctor/checks.h"
#include "doctor/examine.h"
#include "node_arch/node.h"
#include "node_arch/target.h"
#include "resolver/resolve.h"
#include "resolver/use.h"
#include "vm_arch/obstacles.h"

namespace tpuresolve::inline v1 {
namespace {

constexpr Seconds kWaitTick(0.2);
constexpr Seconds kRemotePause(1);

struct WaitState {
  std::string obstacle;  // Empty once the wait is over.
  Findings notes;
  Seconds look_again_after = kWaitTick;
};

absl::Status Hopeless(std::string_view reason) {
  return Error(Code::kFailedPrecondition, "Waiting cannot help: {}", reason);
}

WaitState LookAtUsers(const Session& session, Host host) {
  host.findings.clear();
  LookAtHolders(session, host);
  const auto obstacles = FindObstacles(host.local, *host.occupancy);
  if (obstacles.empty()) return {.notes = std::move(host.findings)};
  return {Describe(obstacles.front()) +
          (obstacles.size() > 1
               ? Format(" {} more are in the way.", obstacles.size() - 1)
               : "")};
}

absl::StatusOr<WaitState> LookAtFreedom(const Session& session) {
  ASSIGN_OR_RETURN(Host host, FindHost(session));
  if (IsRemote(host.target) || host.remote) {
    return Error(
        Code::kFailedPrecondition,
        "{} is a remote TPU, and who holds it can be seen only on its own "
        "hosts. Wait there, or "
        "use --until ready. For this machine's chips, add --tpu local.",
        host.remote ? "What the Pathways proxy serves" : Describe(host.target));
  }
  if (!host.IsLocal()) return Hopeless("This machine has no TPU chips.");
  return LookAtUsers(session, std::move(host));
}

// A booting host may yet bind its driver and make its nodes.
bool IsLasting(const Finding& finding, const Host& host) {
  if (Is(finding, "node-not-ready"))
    return !host.remote->node->CanBecomeReady();
  return finding.severity == Severity::kError &&
         (Is(finding, "env-invalid") || Is(finding, "env-inconsistent") ||
          Is(finding, "chip-count-mismatch"));
}

// A request can sit in a queue for days, and each look spends the project's
// quota.
Seconds PauseBetweenLooks(const Host& host, Seconds waited) {
  return host.target.kind == Target::Kind::kName
             ? std::clamp(waited / 20, kRemotePause, Seconds(15))
             : kRemotePause;
}

absl::StatusOr<WaitState> LookAtReadiness(const Session& session,
                                          Seconds waited) {
  absl::StatusOr<Host> host = ResolveHost(session);
  if (absl::IsUnavailable(host.status()) ||
      absl::IsDeadlineExceeded(host.status()) ||
      absl::IsResourceExhausted(host.status()) ||
      absl::IsInternal(host.status())) {
    return WaitState{.obstacle = Message(host.status()),
                     .look_again_after = kRemotePause};
  }
  RETURN_IF_ERROR(host.status());
  if (host->architecture == Architecture::kNone)
    return Hopeless("This machine has no TPU chips, and no TPU is named.");
  if (host->architecture == Architecture::kPathways)
    Add(host->findings, CheckPathways({*host, session}));
  RunLocalChecks(session, *host);
  if (host->architecture == Architecture::kPathways &&
      HasFinding(host->findings, "env-invalid"))
    return Hopeless(host->findings.front().message);
  if (!HasError(host->findings)) {
    if (!host->IsLocal()) return WaitState{};
    WaitState state = LookAtUsers(session, *std::move(host));
    state.look_again_after = kRemotePause;
    return state;
  }
  for (const Finding& finding : host->findings) {
    if (IsLasting(finding, *host)) return Hopeless(finding.message);
  }
  return WaitState{.obstacle = host->findings.front().message,
                   .look_again_after = PauseBetweenLooks(*host, waited)};
}

absl::StatusOr<WaitState> LookAtNotices(PreemptionWatcher& watcher,
                                        Until until) {
  const absl::Status watched = watcher.Next(kWaitTick / 4).status();
  const bool any_end = until == Until::kStopping;
  if (any_end ? watcher.stopping() : watcher.preempted()) return WaitState{};
  RETURN_IF_ERROR(watched);
  std::string obstacle = any_end
                             ? "This VM has had no notice that it will stop."
                             : "This VM is not being preempted.";
  if (const absl::Status health = watcher.health(); !health.ok())
    obstacle = Format("No notice of preemption, and {}.", Message(health));
  return WaitState{.obstacle = obstacle, .look_again_after = Seconds(0.001)};
}

}  // namespace

absl::StatusOr<Findings> WaitIn(const Session& session, Until until,
                                const WaitOptions& wait) {
  System& system = session.system;
  const Seconds start = system.Now();
  const Seconds end =
      start +
      wait.limit.value_or(Seconds(std::numeric_limits<double>::infinity()));
  std::optional<PreemptionWatcher> watcher;
  if (until == Until::kPreempted || until == Until::kStopping)
    watcher.emplace(session.options);
  while (true) {
    // No single look may outlast the limit by much.
    Session look = session;
    const Seconds left = std::max(end - system.Now(), kWaitTick);
    if (left < session.Timeout(kWorkerTimeout)) look.options.timeout = left;
    absl::StatusOr<WaitState> state;
    if (watcher) {
      state = LookAtNotices(*watcher, until);
    } else {
      state = until == Until::kFree
                  ? LookAtFreedom(look)
                  : LookAtReadiness(look, system.Now() - start);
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

}  // namespace tpuresolve::inline v1
