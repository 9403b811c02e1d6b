// What the metadata server claims about the slice.

#ifndef TPURESOLVE_METADATA_INSTANCE_H_
#define TPURESOLVE_METADATA_INSTANCE_H_

#include <vector>

#include "metadata/hints.h"
#include "system/session.h"

namespace tpuresolve::inline v1 {

// Strongest first. Costs at most two requests on a healthy host.
absl::StatusOr<std::vector<SliceHints>> HintsFromMetadata(
    const Session& session);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_METADATA_INSTANCE_H_
