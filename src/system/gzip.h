#ifndef TPURESOLVE_SYSTEM_GZIP_H_
#define TPURESOLVE_SYSTEM_GZIP_H_

#include <functional>
#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "system/shared_library.h"

namespace tpuresolve::inline v1 {

// Unpacks a gzip stream of any number of members, piece by piece.
class Gunzip {
 public:
  using Take = std::function<absl::Status(std::string_view)>;

  static absl::StatusOr<std::unique_ptr<Gunzip>> Open(const LoadGuard& guard);
  virtual ~Gunzip() = default;

  virtual absl::Status Feed(std::string_view packed, const Take& take) = 0;
  virtual absl::Status Finish() const = 0;  // An error if it is cut short.
};

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_SYSTEM_GZIP_H_
