// The gcloud commands that suit each kind of TPU.

#ifndef TPURESOLVE_NODE_ARCH_GCLOUD_LINES_H_
#define TPURESOLVE_NODE_ARCH_GCLOUD_LINES_H_

#include <optional>
#include <string>

#include "base/findings.h"
#include "node_arch/node.h"

namespace tpuresolve::inline v1 {

// Unset for a TPU Node, which has no login, and for a group with no host.
std::optional<std::string> SshLine(const Node& node);

// Runs tpu-info there: on every host, where gcloud can do that.
std::optional<std::string> InspectLine(const Node& node);

// For one that is not ready.
Fix HowToBringUp(const Node& node);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_NODE_ARCH_GCLOUD_LINES_H_
