// Who has the chips. No device node is opened.

#ifndef TPURESOLVE_VM_ARCH_HOLDERS_H_
#define TPURESOLVE_VM_ARCH_HOLDERS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "system/system.h"
#include "tpuresolve/tpu.h"

namespace tpuresolve::inline v1 {

// Fills Chip::holders, and returns how many processes could not be inspected.
// The lock does not say which chips its owner has, so one that is seen only
// through the lock is listed on every chip.
int FindHolders(System& system, std::vector<Chip>& chips);

// Each holder once, in the order of the chips.
std::vector<Holder> DistinctHolders(const std::vector<Chip>& chips);

// "pid 42 (train, user root, running for 2h 5m)" or "this process (pid 42)".
std::string Describe(const Holder& holder);
std::string DescribeAge(int64_t seconds);

// The parsers behind the above.
struct ProcessStat {
  std::string name;
  int parent = 0;
  int64_t start_ticks = 0;
};
std::optional<ProcessStat> ParseProcessStat(std::string_view text);
std::optional<std::string> ParseContainerId(std::string_view cgroups);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_VM_ARCH_HOLDERS_H_
