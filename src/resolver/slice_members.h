#ifndef TPURESOLVE_RESOLVER_SLICE_MEMBERS_H_
#define TPURESOLVE_RESOLVER_SLICE_MEMBERS_H_

#include "resolver/evidence.h"

namespace tpuresolve::inline v1 {

// Sets the workers, this host's place among them, the multislice facts and the
// launch settings. Runs after the shape is decided, and is checked against it.
void DecideMembers(const HintLayers& layers, Origin size_origin, Host& host);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_RESOLVER_SLICE_MEMBERS_H_
