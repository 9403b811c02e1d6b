// Completes a TPU's name with the project and the zone that were left out.

#ifndef TPURESOLVE_NODE_ARCH_LOCATE_H_
#define TPURESOLVE_NODE_ARCH_LOCATE_H_

#include <map>
#include <string>

#include "node_arch/name_lookup.h"

namespace tpuresolve::inline v1 {

// Takes them from gcloud's settings, the metadata server or a key file. Where
// those have no zone, the project is searched. `sources` learns which it was.
absl::Status LocateNode(const Session& session, Target& target,
                        std::map<std::string, std::string>& sources);

// LocateNode(), then LookUpTpu(). A name that is not in the default zone is
// sought in all the others, unless the zone was stated.
absl::StatusOr<FoundTpu> FindNamedTpu(
    const Session& session, Target& target,
    std::map<std::string, std::string>& sources);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_NODE_ARCH_LOCATE_H_
