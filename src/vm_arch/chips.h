// The chips on this host's PCI bus, and which of them this process would get.

#ifndef TPURESOLVE_VM_ARCH_CHIPS_H_
#define TPURESOLVE_VM_ARCH_CHIPS_H_

#include <optional>
#include <string>
#include <vector>

#include "base/findings.h"
#include "system/system.h"
#include "topology/chip_table.h"

namespace tpuresolve::inline v1 {

struct LocalChips {
  std::vector<Chip> chips;
  const Generation* generation = nullptr;  // Null if unknown.
  std::optional<int> accelerators = 0;     // Unknown with the generation.
  std::string narrowed_by;                 // The visibility variable in force.
  Findings findings;
};

LocalChips ScanChips(System& system);

int CountChips(const std::vector<Chip>& chips, bool Chip::*property);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_VM_ARCH_CHIPS_H_
