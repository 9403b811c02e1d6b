// The steps that add to a local host who is using it, and how much.

#ifndef TPURESOLVE_RESOLVER_USE_H_
#define TPURESOLVE_RESOLVER_USE_H_

#include "resolver/host.h"
#include "system/session.h"

namespace tpuresolve::inline v1 {

// Sets Host::occupancy.
void LookAtHolders(const Session& session, Host& host);
// Sets Host::observed_at and Host::hostname.
void NoteTimeAndHostname(const Session& session, Host& host);

// Sets those, Host::activity and Host::placement. The holders must have been
// looked at.
void LookAtActivity(const Session& session, Host& host);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_RESOLVER_USE_H_
