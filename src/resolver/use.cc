#include "resolver/use.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "base/format.h"
#include "metrics/runtime_service.h"
#include "resolver/placement.h"

namespace tpuresolve::inline v1 {

namespace {

// Why a holder may have been missed; empty if none can have been.
std::string BlindSpots(const Occupancy& occupancy, bool is_root) {
  Strings spots;
  if (occupancy.in_container == true)
    spots.emplace_back("Processes outside this container cannot be seen.");
  if (occupancy.hidden > 0) {
    spots.emplace_back(is_root ? "Some processes cannot be inspected without "
                                 "the capability CAP_SYS_PTRACE."
                               : "Other users' processes can be inspected only "
                                 "by root (sudo tpu-info).");
  }
  return Join(spots, " ");
}

}  // namespace

void LookAtHolders(const Session& session, Host& host) {
  Occupancy& occupancy =
      host.occupancy.emplace(FindOccupancy(session.system, host.local));
  occupancy.metrics_ports = ListeningMetricsPorts(session);
  host.sources["holders"] = "/proc";
  host.NoteChecked(Check::kHolders);
  DropFindings(host.findings, "holders-hidden");
  const auto any = [&](bool (NodeUse::*state)() const) {
    return std::ranges::any_of(occupancy.nodes, [&](const auto& node) {
      return (node.second.*state)();
    });
  };
  const std::string spots =
      BlindSpots(occupancy, session.system.Self().uid == 0);
  const bool unknown = any(&NodeUse::Unknown);
  if (spots.empty() || !(unknown || any(&NodeUse::HeldUnseen))) return;
  host.findings.push_back(MakeFinding(
      "holders-hidden",
      spots + (unknown ? " The kernel does not tell whether these chips are in "
                         "use, so a job may have been missed."
                       : " So a busy chip's holder may be missing.")));
}

void NoteTimeAndHostname(const Session& session, Host& host) {
  // A replay's clock is not the time at which its facts held.
  if (session.system.OffRecord() != nullptr)
    host.observed_at = session.system.UnixTime();
  if (std::string name = session.system.ReadText("/proc/sys/kernel/hostname");
      !name.empty())
    host.hostname = std::move(name);
}

void LookAtActivity(const Session& session, Host& host) {
  NoteTimeAndHostname(session, host);
  HostActivity& activity = host.activity.emplace(CollectActivity(
      session,
      {host.generation, host.local.Total(), host.occupancy->metrics_ports}));
  JoinUsageToNodes(host, activity.usage);
  host.placement = FindPlacement(session.system, host, activity.usage);
  host.sources.erase("usage");
  host.sources.erase("placement");
  if (!activity.usage.empty())
    host.sources["usage"] = "libtpu's metrics service";
  if (host.placement)
    host.sources["placement"] = "the device ids of the running job";
  DropFindings(host.findings, "metrics-unavailable");
  if (!activity.no_usage_because) return;
  std::string reason = *activity.no_usage_because;
  if (!activity.is_served && !host.occupancy->processes.empty()) {
    reason =
        HasLocalAsAddressList(session.system)
            ? "The job serves no metrics: TPU_PROCESS_ADDRESSES=local, which "
              "Kaggle sets, keeps libtpu from starting that service."
            : "The job serves no metrics here. It may still be starting, or "
              "have an old libtpu. If it sets TPU_RUNTIME_METRICS_PORTS, set "
              "that here too.";
  }
  host.findings.push_back(MakeFinding("metrics-unavailable", reason));
}

}  // namespace tpuresolve::inline v1
