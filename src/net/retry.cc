#include "net/retry.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "base/status.h"
#include "system/deadline.h"

namespace tpuresolve::inline v1 {

absl::StatusOr<HttpResponse> FetchWithRetry(System& system,
                                            const HttpRequest& request,
                                            Seconds timeout,
                                            std::span<const int> retryable) {
  constexpr Seconds kLongestPause(2);
  const Seconds end = system.Now() + timeout;
  absl::StatusOr<HttpResponse> reply =
      std::move(system.Fetch({request}, timeout).front());
  for (Seconds pause(0.05);
       reply.ok() && std::ranges::count(retryable, reply->status) > 0;
       pause = std::min(pause * 2, kLongestPause)) {
    if (system.Now() + pause >= end) break;
    RETURN_IF_ERROR(system.Sleep(pause));
    auto again = std::move(system.Fetch({request}, end - system.Now()).front());
    if (absl::IsDeadlineExceeded(again.status())) break;
    reply = std::move(again);
  }
  return reply;
}

absl::Status HttpError(int status) {
  if (status / 100 == 3) {
    return Error(Code::kFailedPrecondition,
                 "answered with a redirect (HTTP {}), which is never followed",
                 status);
  }
  constexpr auto kCodes =
      std::to_array<std::pair<int, Code>>({{400, Code::kInvalidArgument},
                                           {401, Code::kUnauthenticated},
                                           {403, Code::kPermissionDenied},
                                           {404, Code::kNotFound},
                                           {429, Code::kResourceExhausted},
                                           {500, Code::kInternal},
                                           {501, Code::kUnimplemented},
                                           {502, Code::kUnavailable},
                                           {503, Code::kUnavailable},
                                           {504, Code::kDeadlineExceeded}});
  const auto* known =
      std::ranges::find(kCodes, status, &std::pair<int, Code>::first);
  return WithCause(status / 100 == 5 ? Cause::kServerError : Cause::kOther,
                   Error(known == kCodes.end() ? Code::kUnknown : known->second,
                         "answered HTTP {}", status));
}

}  // namespace tpuresolve::inline v1
