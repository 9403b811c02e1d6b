#include "vm_arch/visibility.h"

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"

namespace tpuresolve::inline v1 {
namespace {

// What each number of a variable stands for: a chip's nodes, or a single one.
using Units = std::vector<std::vector<DeviceNode*>>;

Units NumberedUnits(LocalChips& local, bool by_node) {
  Units units;
  for (const size_t position : RuntimeOrder(local)) {
    if (!by_node) units.emplace_back();
    for (DeviceNode& node : local.chips[position].nodes) {
      if (by_node) units.emplace_back();
      units.back().push_back(&node);
    }
  }
  return units;
}

// A path that is not here gives a number past the end.
std::optional<std::set<size_t>> ListedUnits(const Hint& variable,
                                            const Units& units) {
  std::set<size_t> listed;
  for (const std::string_view item : SplitList(variable.value, ", ")) {
    if (variable.IsFrom("TPU_VISIBLE_DEVICE_PATHS")) {
      const auto owner = std::ranges::find_if(units, [&](const auto& nodes) {
        return std::ranges::count(nodes, item, &DeviceNode::path) > 0;
      });
      listed.insert(static_cast<size_t>(owner - units.begin()));
    } else if (const std::optional<int> index = ParseInt(item)) {
      listed.insert(static_cast<size_t>(*index));
    } else {
      return std::nullopt;
    }
  }
  return listed;
}

Finding WithSubsetFix(Finding finding) {
  SetFix(finding, {"unset " + *finding.subject,
                   "To run on some of the chips, let `tpu-info env --chips 0` "
                   "print the settings."});
  return finding;
}

}  // namespace

std::vector<size_t> RuntimeOrder(const LocalChips& local) {
  std::vector<size_t> order;
  for (size_t position = 0; position < local.chips.size(); ++position) {
    if (local.chips[position].present) order.push_back(position);
  }
  return order;
}

void ApplyVisibility(System& system, LocalChips& local) {
  const Hint variable = HintFromVariables(
      system,
      {"TPU_VISIBLE_DEVICE_PATHS", "TPU_VISIBLE_CHIPS", "TPU_VISIBLE_DEVICES"});
  const bool by_node = false;
  if (!variable || local.Present() == 0) return;
  const Units units = NumberedUnits(local, by_node);
  const auto listed = ListedUnits(variable, units);
  if (!listed) {
    return local.findings.push_back(WithSubsetFix(
        InvalidHint(variable, "it is not a comma list of numbers")));
  }
  if (listed->empty()) return;
  local.narrowed_by = variable;
  for (size_t number = 0; number < units.size(); ++number) {
    for (DeviceNode* node : units[number])
      node->visible = listed->contains(number);
  }
  if (*listed->rbegin() >= units.size()) {
    local.findings.push_back(WithSubsetFix(InconsistentHint(
        variable,
        Format("this process can see {}, numbered from 0",
               Count(std::ssize(units), by_node ? "device" : "chip")))));
  }
}

}  // namespace tpuresolve::inline v1
