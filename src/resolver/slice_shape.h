#ifndef TPURESOLVE_RESOLVER_SLICE_SHAPE_H_
#define TPURESOLVE_RESOLVER_SLICE_SHAPE_H_

#include <string>

#include "resolver/evidence.h"

namespace tpuresolve::inline v1 {

struct ChosenGeneration {
  const Generation* generation = nullptr;
  std::string source;
};

// The PCI id's generation, unless a hint can tell it more exactly.
ChosenGeneration ChooseGeneration(const HintLayers& layers,
                                  const LocalChips& local);

// Sets the generation and the slice, as far as the hints tell them. Hardware
// beats every hint, an earlier layer beats a later one, and a stated shape
// beats the default. Returns the origin of the slice's size.
//
// With `is_final`, two last resorts apply: a job's own shape is taken for the
// slice's, and a VM with one chip or eight is never part of a larger slice.
Origin DecideShape(const HintLayers& layers, bool is_final, Host& host);

// `slice`, which is the host's own, with the host's place in it and in the job.
Topology TopologyOf(const Host& host, const Slice& slice);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_RESOLVER_SLICE_SHAPE_H_
