// The chips of this machine, for a framework that picks its backend.

#ifndef TPURESOLVE_LOCAL_H_
#define TPURESOLVE_LOCAL_H_

#include <optional>
#include <string>
#include <vector>

#include "tpuresolve/report.h"

namespace tpuresolve {
inline namespace v1 {

struct AttachedChips {
  std::optional<std::string> generation;  // "v5e"
  // What this process would get. Devices are unknown with the generation.
  int num_chips = 0;
  std::optional<int> num_devices = 0;
  std::vector<Chip> chips;  // All on the PCI bus; holders are not looked at.
  // Why the bus could not be read. If set, the rest says nothing.
  std::optional<std::string> problem;
};

// Makes no request and cannot fail. A remote TPU that is named is ignored.
AttachedChips FindAttachedChips(const Options& options = {});

std::string ToJson(const AttachedChips& attached);
std::string ToText(const AttachedChips& attached, const TextStyle& style = {});
std::string ToHtml(const AttachedChips& attached);

}  // namespace v1
}  // namespace tpuresolve

#endif  // TPURESOLVE_LOCAL_H_
