// Keeps a job on the CPUs and the memory that are nearest to its chips.

#ifndef TPURESOLVE_LAUNCH_BINDING_H_
#define TPURESOLVE_LAUNCH_BINDING_H_

#include <vector>

#include "tpuresolve/run.h"
#include "vm_arch/chips.h"

namespace tpuresolve::inline v1 {

// Sets the plan's NUMA node and CPUs, if all of `chips` share them.
void PlanBinding(const std::vector<const LocalChip*>& chips, RunPlan& plan);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_LAUNCH_BINDING_H_
