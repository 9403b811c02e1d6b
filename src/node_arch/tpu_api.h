// Looks a node up by name in the Cloud TPU API.

#ifndef TPURESOLVE_NODE_ARCH_TPU_API_H_
#define TPURESOLVE_NODE_ARCH_TPU_API_H_

#include <map>
#include <string>

#include "system/session.h"
#include "tpuresolve/resolve.h"

namespace tpuresolve::inline v1 {

// Fills in a project or a zone that was not stated: from gcloud's variables,
// the metadata server, or a key file. `sources` learns which.
absl::Status LocateNode(const Session& session, Target& target,
                        std::map<std::string, std::string>& sources);

// projects/P/locations/Z/nodes/N
std::string ResourceName(const Target& target);

struct NodeQuery {
  // Every field, and so not for a capture. Otherwise KeepNodeFacts applies.
  bool whole = false;
  // TensorFlow's way to move the API; TPU_API_DISCOVERY_URL beats it.
  std::string discovery_url;
};

// The node's JSON, from v2 or failing that from v1.
absl::StatusOr<std::string> FetchNode(const Session& session,
                                      const Target& target,
                                      const NodeQuery& query = {});

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_NODE_ARCH_TPU_API_H_
