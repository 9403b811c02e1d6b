// What the steps that weigh a local slice's hints have in common.

#ifndef TPURESOLVE_RESOLVER_EVIDENCE_H_
#define TPURESOLVE_RESOLVER_EVIDENCE_H_

#include <string_view>
#include <vector>

#include "base/findings.h"
#include "metadata/hints.h"
#include "tpuresolve/topology.h"

namespace tpuresolve::inline v1 {

// The environment first, then the metadata, then the tpu-env file.
using HintLayers = std::vector<SliceHints>;

// Sets a value aside as unreadable, or as contradicting the other evidence.
void ReportInvalid(Tpu& tpu, const Hint& hint, std::string_view reason);
void ReportInconsistent(Tpu& tpu, const Hint& hint, std::string_view reason);

// Whether the variables tell this process to run without its slice's other
// hosts. The type and the topology are then often stale, and do no harm.
bool RunsAlone(const SliceHints& environment);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_RESOLVER_EVIDENCE_H_
