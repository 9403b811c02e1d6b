#include "monitor/inspect.h"

#include "doctor/checks.h"
#include "resolver/use.h"

namespace tpuresolve::inline v1 {

void ObserveHost(const Session& session, Host& host) {
  if (!host.IsLocal()) {
    if (!host.remote) NoteTimeAndHostname(session, host);
    return;
  }
  LookAtHolders(session, host);
  LookAtActivity(session, host);
  // These explain a count of accelerators that looks too low. An earlier look
  // may have found what is no longer so.
  DropFindings(host.findings, "driver-unbound");
  DropFindings(host.findings, "device-nodes-missing");
  DropFindings(host.findings, "chip-count-mismatch");
  if (host.local.Present() < host.local.Total()) {
    Add(host.findings, CheckDriver({host, session}));
    Add(host.findings, CheckDeviceNodes({host, session}));
  }
  Add(host.findings, CheckChipCount({host, session}));
  DropFindings(host.findings, "mount-stalled");
  Add(host.findings, CheckMounts({host, session}));
  SortFindings(host.findings);
}

}  // namespace tpuresolve::inline v1
