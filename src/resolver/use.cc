#include "resolver/use.h"

#include <algorithm>
#include <string>
#include <vector>

#include "base/format.h"
#include "metrics/runtime_service.h"

namespace tpuresolve::inline v1 {

void LookAtHolders(const Session& session, Host& host) {
  Occupancy& occupancy =
      host.occupancy.emplace(FindOccupancy(session.system, host.local));
  occupancy.metrics_ports = ListeningMetricsPorts(session);
  host.sources["holders"] = "/proc";
  host.NoteChecked("holders");
  DropFindings(host.findings, "holders-hidden");
  if (occupancy.hidden == 0) return;
  host.findings.push_back(MakeFinding(
      "holders-hidden",
      Format("Some processes cannot be inspected, so a job that takes no "
             "lock may be missed. Seeing all takes {}.",
             session.system.Self().uid == 0 ? "CAP_SYS_PTRACE" : "root")));
}

void LookAtActivity(const Session& session, Host& host) {
  const std::vector<int>& ports = host.occupancy->metrics_ports;
  const HostActivity& activity = host.activity.emplace(
      CollectActivity(session, {host.generation, host.local.Total(), ports}));
  DropFindings(host.findings, "metrics-unavailable");
  if (!activity.no_usage_because) {
    host.sources["usage"] = "libtpu's metrics service";
    return;
  }
  host.findings.push_back(MakeFinding(
      "metrics-unavailable",
      ports.empty() && !host.occupancy->processes.empty()
          ? "The job serves no metrics here: it may still be starting, use "
            "other TPU_RUNTIME_METRICS_PORTS, or have an old libtpu."
          : *activity.no_usage_because));
}

}  // namespace tpuresolve::inline v1
