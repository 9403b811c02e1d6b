#include "monitor/readiness.h"

#include <algorithm>
#include <string>
#include <utility>

#include "doctor/checks.h"
#include "doctor/examine.h"
#include "node_arch/target.h"
#include "resolver/resolve.h"
#include "resolver/use.h"
#include "vm_arch/obstacles.h"

namespace tpuresolve::inline v1 {

namespace {

bool Ignores(const WaitOptions& wait, FindingCode code) {
  return std::ranges::count(wait.ignore, code.kind().code) > 0;
}

void DropIgnored(const WaitOptions& wait, Findings& findings) {
  std::erase_if(findings, [&](const Finding& finding) {
    return std::ranges::count(wait.ignore, finding.code) > 0;
  });
}

bool MayBeHeldUnseen(const Host& host) {
  return HasFinding(host.findings, "holders-hidden") &&
         std::ranges::any_of(host.local.chips, [&](const LocalChip& chip) {
           return (chip.Available() || host.local.Present() == 0) &&
                  !chip.nodes.empty() &&
                  !IsBusy(chip, *host.occupancy).has_value();
         });
}

absl::StatusOr<WaitState> LookAtUsers(const Session& session,
                                      const WaitOptions& wait, Host host) {
  if (Ignores(wait, "tpu-busy")) return WaitState{};
  host.findings.clear();
  LookAtHolders(session, host);
  if (const auto obstacles = FindObstacles(host.local, *host.occupancy);
      !obstacles.empty()) {
    return WaitState{Describe(obstacles.front()) +
                     (obstacles.size() > 1 ? Format(" {} more are in the way.",
                                                    obstacles.size() - 1)
                                           : "")};
  }
  if (!MayBeHeldUnseen(host)) return WaitState{};
  if (Ignores(wait, "holders-hidden"))
    return WaitState{.notes = std::move(host.findings)};
  return WithCause(
      Cause::kUnknowable,
      Error(Code::kUnknown,
            "No job is seen on the TPU, but it is not known to be free. {} If "
            "you have this host alone, add --ignore holders-hidden.",
            host.findings.back().message));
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

// What keeps the other hosts from being reached; empty if nothing does.
absl::StatusOr<std::string> ObstacleAmongWorkers(const Session& session,
                                                 const WaitOptions& wait,
                                                 const Host& host) {
  // TensorFlow's remote workers have answered already.
  const bool were_asked = host.remote && !host.remote->workers.empty();
  const bool alone = host.IsLocal() && host.job.IsAlone();
  if (host.architecture != Architecture::kTpuVm || were_asked || alone)
    return "";
  if (const std::string why = WhyWorkersAreOutOfReach(host); !why.empty())
    return WithCause(
        Cause::kUnknowable,
        Error(Code::kUnknown,
              "The TPU is up, but its workers cannot be tried: {}.", why));
  if (host.workers.empty() && HasFinding(host.findings, "metadata-unavailable"))
    return "The workers are not known, since the metadata server has not named "
           "them.";
  ASSIGN_OR_RETURN(Findings findings,
                   CheckWorkers({host, session}, kCoordinatorPort));
  DropIgnored(wait, findings);
  Strings obstacles;
  for (const Finding& finding : findings) {
    if (IsLasting(finding, host)) return Hopeless(finding.message);
    if (finding.severity != Severity::kInfo)
      obstacles.push_back(finding.message);
  }
  if (host.platform == Platform::kGke &&
      HasFinding(findings, "worker-unresolvable"))
    obstacles.emplace_back(
        "A pod gets its name from a headless Service. While it is in an init "
        "container or not ready, that takes publishNotReadyAddresses: true.");
  return Join(obstacles, " ");
}

}  // namespace

absl::StatusOr<WaitState> LookAtFreedom(const Session& session,
                                        const WaitOptions& wait) {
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
  return LookAtUsers(session, wait, std::move(host));
}

absl::StatusOr<WaitState> LookAtReadiness(Session& session,
                                          const WaitOptions& wait,
                                          Seconds waited) {
  absl::StatusOr<Host> host = ResolveHost(session);
  if (!host.ok()) return AfterFailure(host.status());
  KeepPlace(*host, session.options);
  if (host->architecture == Architecture::kNone)
    return Hopeless("This machine has no TPU chips, and no TPU is named.");
  if (host->architecture == Architecture::kPathways)
    Add(host->findings, CheckPathways({*host, session}));
  RunLocalChecks(session, *host);
  DropIgnored(wait, host->findings);
  if (host->architecture == Architecture::kPathways &&
      HasFinding(host->findings, "env-invalid"))
    return Hopeless(host->findings.front().message);
  for (const Finding& finding : host->findings) {
    if (IsLasting(finding, *host)) return Hopeless(finding.message);
  }
  WaitState state;
  const Seconds pause = PauseBetweenLooks(*host, waited);
  if (HasError(host->findings)) {
    state.obstacle = host->findings.front().message;
  } else if (wait.slice) {
    ASSIGN_OR_RETURN(state.obstacle,
                     ObstacleAmongWorkers(session, wait, *host));
  }
  if (state.obstacle.empty() && host->IsLocal()) {
    ASSIGN_OR_RETURN(state, LookAtUsers(session, wait, *std::move(host)));
  }
  state.look_again_after = pause;
  return state;
}

}  // namespace tpuresolve::inline v1
