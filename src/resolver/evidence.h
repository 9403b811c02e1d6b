// What the steps that weigh a local slice's hints have in common.

#ifndef TPURESOLVE_RESOLVER_EVIDENCE_H_
#define TPURESOLVE_RESOLVER_EVIDENCE_H_

#include <vector>

#include "metadata/hints.h"
#include "resolver/host.h"

namespace tpuresolve::inline v1 {

// The environment first, then the metadata, then the tpu-env file.
using HintLayers = std::vector<SliceHints>;

// A grid of several processes that the variables declare, with an address for
// each. It is the job's own if it is smaller than the slice.
struct JobGrid {
  std::optional<Extent> shape;  // In chips.
  Strings hosts;
};

std::optional<JobGrid> DeclaredGrid(const SliceHints& environment);

// Whether the variables tell this process to run without its slice's other
// hosts. The type and the topology are then often stale, and do no harm.
bool RunsAlone(const SliceHints& environment);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_RESOLVER_EVIDENCE_H_
