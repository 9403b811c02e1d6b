#ifndef TPURESOLVE_RESOLVER_SLICE_SHAPE_H_
#define TPURESOLVE_RESOLVER_SLICE_SHAPE_H_

#include "resolver/evidence.h"
#include "vm_arch/chips.h"

namespace tpuresolve::inline v1 {

// Sets the generation, type, topology, wrap and slice counts, as far as the
// hints tell them. Hardware beats every hint, an earlier layer beats a later
// one, and a stated shape beats the default.
void DecideShape(const HintLayers& layers, const LocalChips& local, Tpu& tpu);

// The last resort: a VM with one chip or eight is never part of a larger slice.
void InferShapeFromChips(const LocalChips& local, Tpu& tpu);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_RESOLVER_SLICE_SHAPE_H_
