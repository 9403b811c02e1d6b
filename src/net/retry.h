#ifndef TPURESOLVE_NET_RETRY_H_
#define TPURESOLVE_NET_RETRY_H_

#include <span>

#include "system/system.h"

namespace tpuresolve::inline v1 {

// Repeats a request, with backoff, while the server answers with one of the
// `retryable` statuses. When time runs out, the last such reply is returned.
// Transport errors are final.
absl::StatusOr<HttpResponse> FetchWithRetry(
    System& system, const HttpRequest& request, Seconds timeout,
    std::span<const int> retryable = {});

// "answered HTTP 403", with the code that the status stands for.
absl::Status HttpError(int status);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_NET_RETRY_H_
