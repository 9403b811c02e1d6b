// Who has the chips. Neither a device node nor the lock file is opened: closing
// the lock file would release this process's own lock on it.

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

inline constexpr const char* kLibtpuLockFile = "/tmp/libtpu_lockfile";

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

struct FileLock {
  int pid = 0;
  std::string device;  // As in FileInfo.
  uint64_t inode = 0;
};
// A line of /proc/locks, if it is a held record lock.
std::optional<FileLock> ParseLockLine(std::string_view line);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_VM_ARCH_HOLDERS_H_
