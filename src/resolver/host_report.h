// The border between the typed host and the public report.

#ifndef TPURESOLVE_RESOLVER_HOST_REPORT_H_
#define TPURESOLVE_RESOLVER_HOST_REPORT_H_

#include "resolver/host.h"

namespace tpuresolve::inline v1 {

Tpu MakeReport(const Host& host);

// Replaces the report's holders and usage with the host's.
void UpdateUse(const Host& host, Tpu& tpu);

bool WasChecked(const Tpu& tpu, std::string_view topic);

// For the public calls that take a report: as much of the host as it shows.
Host HostOf(const Tpu& tpu);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_RESOLVER_HOST_REPORT_H_
