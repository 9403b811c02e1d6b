#include "monitor/inspect.h"

#include "doctor/checks.h"
#include "resolver/use.h"

namespace tpuresolve::inline v1 {

void ObserveHost(const Session& session, Host& host) {
  if (!host.IsLocal()) return;
  LookAtHolders(session, host);
  LookAtActivity(session, host);
  // These two explain a count of accelerators that looks too low.
  if (host.local.Present() < host.local.Total()) {
    Add(host.findings, CheckDriver({host, session}));
    Add(host.findings, CheckDeviceNodes({host, session}));
  }
  DropFindings(host.findings, "mount-stalled");
  Add(host.findings, CheckMounts({host, session}));
  SortFindings(host.findings);
}

}  // namespace tpuresolve::inline v1
