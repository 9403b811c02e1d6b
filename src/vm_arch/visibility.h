// The variables that give a process only some of its host's chips.

#ifndef TPURESOLVE_VM_ARCH_VISIBILITY_H_
#define TPURESOLVE_VM_ARCH_VISIBILITY_H_

#include <vector>

#include "vm_arch/chips.h"

namespace tpuresolve::inline v1 {

// Clears DeviceNode::visible where the variables hide a node.
void ApplyVisibility(System& system, LocalChips& local);

// The position in `local.chips` of each chip that TPU_VISIBLE_CHIPS can name,
// in the order in which it counts them.
std::vector<size_t> RuntimeOrder(const LocalChips& local);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_VM_ARCH_VISIBILITY_H_
