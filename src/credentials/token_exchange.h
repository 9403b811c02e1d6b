// Turns credentials into an access token.

#ifndef TPURESOLVE_CREDENTIALS_TOKEN_EXCHANGE_H_
#define TPURESOLVE_CREDENTIALS_TOKEN_EXCHANGE_H_

#include <string>

#include "credentials/credentials.h"

namespace tpuresolve::inline v1 {

struct AccessToken {
  std::string value;
  Seconds lifetime{0};
};

// For a file or the metadata server. No error quotes a request or a reply.
absl::StatusOr<AccessToken> ExchangeForToken(const Session& session,
                                             const Credentials& credentials,
                                             Seconds timeout);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_CREDENTIALS_TOKEN_EXCHANGE_H_
