#ifndef TPURESOLVE_RESOLVER_RESOLVE_H_
#define TPURESOLVE_RESOLVER_RESOLVE_H_

#include "resolver/remote.h"
#include "system/session.h"

namespace tpuresolve::inline v1 {

// Resolve(), within a session that other steps share.
absl::StatusOr<Tpu> ResolveIn(const Session& session, Dial dial = Dial::kYes);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_RESOLVER_RESOLVE_H_
