// Finds a TPU by its name, whichever of Google's APIs has it.

#ifndef TPURESOLVE_NODE_ARCH_NAME_LOOKUP_H_
#define TPURESOLVE_NODE_ARCH_NAME_LOOKUP_H_

#include <string>

#include "node_arch/node.h"
#include "node_arch/tpu_api.h"

namespace tpuresolve::inline v1 {

struct FoundTpu {
  Node node;
  std::string json;  // The TPU API's own text, if it is one of its nodes.
};

// Tries a node, a queued resource, an instance, a zonal and a regional instance
// group, in that order. `target` must have its project and zone. The error is
// kNotFound only if no API that could hold the name refused to answer.
absl::StatusOr<FoundTpu> LookUpTpu(const Session& session, const Target& target,
                                   const NodeQuery& query = {});

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_NODE_ARCH_NAME_LOOKUP_H_
