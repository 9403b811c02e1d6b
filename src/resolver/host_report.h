// The border between the typed host and the public report.

#ifndef TPURESOLVE_RESOLVER_HOST_REPORT_H_
#define TPURESOLVE_RESOLVER_HOST_REPORT_H_

#include "resolver/host.h"

namespace tpuresolve::inline v1 {

Tpu MakeReport(Host facts);

bool WasChecked(const Tpu& tpu, Check topic);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_RESOLVER_HOST_REPORT_H_
