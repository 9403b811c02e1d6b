#include "net/libcurl.h"

#include "base/status.h"

namespace tpuresolve::inline v1 {

absl::StatusOr<const Libcurl*> LoadLibcurl(const LoadGuard& guard) {
  if (const Libcurl* curl = Load<Libcurl>(guard)) return curl;
  return Error(Code::kFailedPrecondition,
               "cannot be asked, since libcurl 7.66 or later could not be "
               "loaded (apt-get install libcurl4)");
}

}  // namespace tpuresolve::inline v1
