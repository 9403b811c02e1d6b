#ifndef TPURESOLVE_RESOLVER_LOCAL_H_
#define TPURESOLVE_RESOLVER_LOCAL_H_

#include "resolver/host.h"
#include "system/session.h"

namespace tpuresolve::inline v1 {

// Completes a host that is a TPU VM. Never fails: what cannot be learned stays
// unknown, with a finding.
void ResolveLocal(const Session& session, Host& host);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_RESOLVER_LOCAL_H_
