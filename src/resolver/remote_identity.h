#ifndef TPURESOLVE_RESOLVER_REMOTE_IDENTITY_H_
#define TPURESOLVE_RESOLVER_REMOTE_IDENTITY_H_

#include "resolver/host.h"
#include "system/session.h"

namespace tpuresolve::inline v1 {

// Whether this machine is one of the hosts of the TPU that `host` names. Before
// the name is looked up, only the name itself can tell.
bool IsOnNamedTpu(const Session& session, const Host& host);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_RESOLVER_REMOTE_IDENTITY_H_
