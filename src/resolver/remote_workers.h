#ifndef TPURESOLVE_RESOLVER_REMOTE_WORKERS_H_
#define TPURESOLVE_RESOLVER_REMOTE_WORKERS_H_

#include "resolver/host.h"
#include "system/session.h"

namespace tpuresolve::inline v1 {

// Asks the TensorFlow workers of a remote host for their devices. An error only
// if none answers.
absl::Status DialWorkers(const Session& session, Host& host);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_RESOLVER_REMOTE_WORKERS_H_
