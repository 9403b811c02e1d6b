// Asks Compute Engine for instances and managed instance groups.

#ifndef TPURESOLVE_NODE_ARCH_COMPUTE_API_H_
#define TPURESOLVE_NODE_ARCH_COMPUTE_API_H_

#include <string>
#include <string_view>
#include <vector>

#include "credentials/google_api.h"
#include "node_arch/compute_instance.h"

namespace tpuresolve::inline v1 {

inline constexpr std::string_view kComputeApi = "the Compute Engine API";

// `path` starts at "projects/". With `keep`, a capture may hold the reply.
ApiRequest ComputeRequest(System& system, const std::string& path,
                          Filter keep = {});

absl::StatusOr<ComputeInstance> FetchInstance(const Session& session,
                                              const ResourcePath& path);

// With its hosts, in order of name, and its shape.
absl::StatusOr<InstanceGroup> FetchGroup(const Session& session,
                                         const ResourcePath& path);

// Reads what each still lacks of its description, its policy and, if it has no
// host, its template. A failure is left in the group.
void CompleteGroups(const Session& session,
                    const std::vector<InstanceGroup*>& groups);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_NODE_ARCH_COMPUTE_API_H_
