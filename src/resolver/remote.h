#ifndef TPURESOLVE_RESOLVER_REMOTE_H_
#define TPURESOLVE_RESOLVER_REMOTE_H_

#include "resolver/host.h"
#include "system/session.h"

namespace tpuresolve::inline v1 {

enum class Dial { kNo, kYes };

// Completes a host whose target is reached through workers, by address or by
// name. With Dial::kNo the workers are not asked, so their devices stay
// unknown.
absl::Status ResolveRemote(const Session& session, Dial dial, Host& host);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_RESOLVER_REMOTE_H_
