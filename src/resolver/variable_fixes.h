#ifndef TPURESOLVE_RESOLVER_VARIABLE_FIXES_H_
#define TPURESOLVE_RESOLVER_VARIABLE_FIXES_H_

#include "resolver/host.h"

namespace tpuresolve::inline v1 {

// A variable is found wrong where it is read, and gets the fix of unsetting it.
// That is right only where something else then gives its value, so this
// replaces it by what works on this host.
void MendVariableFixes(Host& host);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_RESOLVER_VARIABLE_FIXES_H_
