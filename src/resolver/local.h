#ifndef TPURESOLVE_RESOLVER_LOCAL_H_
#define TPURESOLVE_RESOLVER_LOCAL_H_

#include <string>

#include "system/session.h"
#include "vm_arch/chips.h"

namespace tpuresolve::inline v1 {

// The TPU VM that this machine is. Never fails: what cannot be learned stays
// unknown, with a finding.
Tpu ResolveLocal(const Session& session, const LocalChips& local);

// The report of a machine without a TPU.
Tpu NoTpu();

// The full name of a device of this process: "/job:localhost/.../device:CPU:0".
std::string LocalDeviceName(const std::string& type, int index);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_RESOLVER_LOCAL_H_
