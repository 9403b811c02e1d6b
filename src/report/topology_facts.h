// What a slice can do and what it is called, below its picture.

#ifndef TPURESOLVE_REPORT_TOPOLOGY_FACTS_H_
#define TPURESOLVE_REPORT_TOPOLOGY_FACTS_H_

#include "report/page.h"
#include "tpuresolve/topology.h"

namespace tpuresolve::inline v1 {

void DrawSliceFacts(const Topology& topology, Page& page);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_REPORT_TOPOLOGY_FACTS_H_
