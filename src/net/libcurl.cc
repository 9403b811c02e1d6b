#include "net/libcurl.h"

#include "base/status.h"

namespace tpuresolve::inline v1 {

absl::StatusOr<const Libcurl*> LoadLibcurl() {
  static const Libcurl kLibcurl;
  if (!kLibcurl.usable) {
    return Error(Code::kFailedPrecondition,
                 "cannot be asked without libcurl 7.66 or later (apt-get "
                 "install libcurl4)");
  }
  return &kLibcurl;
}

}  // namespace tpuresolve::inline v1
