// The kernel's spelling of a set of CPUs: "0-3,8".

#ifndef TPURESOLVE_VM_ARCH_CPU_LIST_H_
#define TPURESOLVE_VM_ARCH_CPU_LIST_H_

#include <string>
#include <string_view>
#include <vector>

namespace tpuresolve::inline v1 {

inline constexpr int kMostCpus = 8192;  // Linux's own limit.

// In order. Empty if any part of `text` is unreadable.
std::vector<int> ParseCpuList(std::string_view text);
std::string CpuListText(const std::vector<int>& cpus);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_VM_ARCH_CPU_LIST_H_
