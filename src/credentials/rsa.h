#ifndef TPURESOLVE_CREDENTIALS_RSA_H_
#define TPURESOLVE_CREDENTIALS_RSA_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "system/shared_library.h"

namespace tpuresolve::inline v1 {

// RSASSA-PKCS1-v1_5 over SHA-256, with OpenSSL's libcrypto. Errors quote
// nothing of the key.
absl::StatusOr<std::string> SignRs256(const std::string& private_key_pem,
                                      std::string_view message,
                                      const LoadGuard& guard);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_CREDENTIALS_RSA_H_
