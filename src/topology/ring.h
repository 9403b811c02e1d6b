// The order in which a ring visits a box of evenly spaced devices.

#ifndef TPURESOLVE_TOPOLOGY_RING_H_
#define TPURESOLVE_TOPOLOGY_RING_H_

#include <vector>

namespace tpuresolve::inline v1 {

// The places that a logical axis has along one physical axis.
struct Strand {
  int count = 2;  // At least two.
  int hops = 1;   // From one place to the next; 0 between a chip's cores.
  int id_stride = 1;
  bool closed = false;  // The last place is as near to the first.
};

int LongestRingStep(const std::vector<Strand>& strands);
// As offsets from the id of the box's first device.
std::vector<int> RingThrough(std::vector<Strand> strands);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_TOPOLOGY_RING_H_
