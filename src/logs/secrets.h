#ifndef TPURESOLVE_LOGS_SECRETS_H_
#define TPURESOLVE_LOGS_SECRETS_H_

#include <string>
#include <string_view>

namespace tpuresolve::inline v1 {

// `text` with "***" in place of whatever looks like a token, a key, a password
// or the signature of a URL.
std::string MaskSecrets(std::string_view text);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_LOGS_SECRETS_H_
