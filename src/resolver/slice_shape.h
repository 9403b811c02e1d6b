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
// beats the default.
void DecideShape(const HintLayers& layers, Host& host);

// The last resort: a VM with one chip or eight is never part of a larger slice.
void InferShapeFromChips(Host& host);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_RESOLVER_SLICE_SHAPE_H_
