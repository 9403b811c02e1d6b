#ifndef TPURESOLVE_CREDENTIALS_GOOGLE_API_H_
#define TPURESOLVE_CREDENTIALS_GOOGLE_API_H_

#include <string>
#include <string_view>

#include "system/session.h"

namespace tpuresolve::inline v1 {

struct ApiRequest {
  std::string service;  // "the TPU API", for a message.
  std::string url;
  // With a key, a capture may hold the reply, as far as `keep` leaves it.
  std::string capture_key;
  Filter keep;
};

// An authorized GET that returns the reply's JSON text. A failure that may
// pass is retried, and a 401 once with a new token.
absl::StatusOr<std::string> GetFromGoogleApi(const Session& session,
                                             const ApiRequest& request,
                                             Seconds timeout);

// A service's root URL without the final slash: `variable`, if it is set.
std::string ApiRoot(System& system, Variable variable, std::string_view usual);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_CREDENTIALS_GOOGLE_API_H_
