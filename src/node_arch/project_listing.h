// Makes the public list of a project's TPUs.

#ifndef TPURESOLVE_NODE_ARCH_PROJECT_LISTING_H_
#define TPURESOLVE_NODE_ARCH_PROJECT_LISTING_H_

#include "system/session.h"
#include "tpuresolve/listing.h"

namespace tpuresolve::inline v1 {

absl::StatusOr<TpuList> ListProject(const Session& session,
                                    const ListOptions& listing);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_NODE_ARCH_PROJECT_LISTING_H_
