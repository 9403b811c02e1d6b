#include "tpuresolve/listing.h"

#include "capture/open_session.h"
#include "node_arch/project_listing.h"

namespace tpuresolve::inline v1 {

absl::StatusOr<TpuList> ListTpus(const Options& options,
                                 const ListOptions& listing) {
  return WithSession(options, [&](const Session& session) {
    return ListProject(session, listing);
  });
}

}  // namespace tpuresolve::inline v1
