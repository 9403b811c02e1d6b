#ifndef TPURESOLVE_RESOLVER_REMOTE_H_
#define TPURESOLVE_RESOLVER_REMOTE_H_

#include <string>

#include "system/session.h"
#include "tpuresolve/resolve.h"

namespace tpuresolve::inline v1 {

enum class Dial { kNo, kYes };

// A TPU that is reached through workers, by address or by name. With Dial::kNo
// the workers are not asked, so their devices stay unknown.
absl::StatusOr<Tpu> ResolveRemote(const Session& session, Target target,
                                  bool chips_attached, Dial dial);

// Sets the master, the cluster spec and the GCS devices for these workers.
void AddressWorkers(const std::string& job, const Strings& addresses, Tpu& tpu);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_RESOLVER_REMOTE_H_
