#ifndef TPURESOLVE_NET_HTTP_CLIENT_H_
#define TPURESOLVE_NET_HTTP_CLIENT_H_

#include <vector>

#include "system/deadline.h"
#include "system/shared_library.h"
#include "system/system.h"

namespace tpuresolve::inline v1 {

// The live System::Fetch. `system` supplies the proxy variables.
std::vector<absl::StatusOr<HttpResponse>> FetchWithCurl(
    System& system, const std::vector<HttpRequest>& requests,
    const Deadline& deadline, const LoadGuard& guard);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_NET_HTTP_CLIENT_H_
