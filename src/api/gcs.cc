#include "tpuresolve/gcs.h"

#include <string>
#include <string_view>

#include "capture/open_session.h"
#include "credentials/bucket_access.h"
#include "node_arch/target.h"
#include "resolver/host_report.h"
#include "resolver/resolve.h"

namespace tpuresolve::inline v1 {

absl::StatusOr<GcsAccess> CheckGcs(std::string_view url,
                                   const Options& options) {
  ASSIGN_OR_RETURN(const std::string bucket, BlamingArgument(ParseBucket(url)));
  return WithSession(
      options, [&](const Session& session) -> absl::StatusOr<GcsAccess> {
        ASSIGN_OR_RETURN(GcsAccess access, CheckBucketAccess(session, bucket));
        ASSIGN_OR_RETURN(Host host, FindHost(session));
        if (IsRemote(host.target))
          RETURN_IF_ERROR(ResolveRemote(session, Dial::kNo, host));
        access.gcs_devices = MakeReport(host).gcs_devices;
        return access;
      });
}

}  // namespace tpuresolve::inline v1
