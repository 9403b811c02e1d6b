// What the steps that weigh a local slice's hints have in common.

#ifndef TPURESOLVE_RESOLVER_EVIDENCE_H_
#define TPURESOLVE_RESOLVER_EVIDENCE_H_

#include <vector>

#include "metadata/hints.h"
#include "resolver/host.h"

namespace tpuresolve::inline v1 {

// The environment first, then the metadata, then the tpu-env file.
using HintLayers = std::vector<SliceHints>;

// Whether the variables tell this process to run without its slice's other
// hosts. The type and the topology are then often stale, and do no harm.
bool RunsAlone(const SliceHints& environment);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_RESOLVER_EVIDENCE_H_
