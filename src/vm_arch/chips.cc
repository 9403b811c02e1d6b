#include "vm_arch/chips.h"

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/status.h"
#include "metadata/hints.h"

namespace tpuresolve::inline v1 {
namespace {

struct PciFunction {
  std::string address;
  int device = 0;
  const Generation* generation = nullptr;
  std::optional<std::string> driver;
  std::optional<std::string> node;
  std::optional<int> numa_node;
};

int ReadPciId(System& system, const std::string& path) {
  const std::string text = system.ReadText(path);
  int id = 0;
  if (text.starts_with("0x"))
    std::from_chars(text.data() + 2, text.data() + text.size(), id, 16);
  return id;
}

std::optional<std::string> LinkName(System& system, const std::string& path) {
  const std::optional<std::string> target = system.ReadLink(path);
  if (!target) return std::nullopt;
  return std::string(Basename(*target));
}

std::optional<std::string> FindNode(System& system, const std::string& folder,
                                    const PciFunction& function) {
  // Sandboxes such as gVisor show the group but not the driver. A chip on the
  // accel driver may have a group too, so the group alone decides nothing.
  const bool on_vfio = function.driver.value_or("").starts_with("vfio");
  if (const auto group = on_vfio || !function.driver
                             ? LinkName(system, folder + "/iommu_group")
                             : std::nullopt) {
    std::string node = "/dev/vfio/" + *group;
    if (on_vfio || system.Stat(node)) return node;
  }
  if (const Strings own = system.ListFolder(folder + "/accel", {});
      !own.empty())
    return "/dev/" + own.front();
  for (const std::string& name : system.ListFolder("/sys/class/accel", {})) {
    if (LinkName(system, Format("/sys/class/accel/{}/device", name)) ==
        function.address)
      return "/dev/" + name;
  }
  return std::nullopt;
}

std::optional<PciFunction> ReadTpuFunction(System& system,
                                           const std::string& address) {
  const std::string folder = "/sys/bus/pci/devices/" + address;
  if (ReadPciId(system, folder + "/vendor") != kGooglePciVendor)
    return std::nullopt;
  PciFunction function{.address = address,
                       .device = ReadPciId(system, folder + "/device")};
  if (IsOtherGooglePciDevice(function.device)) return std::nullopt;
  function.driver = LinkName(system, folder + "/driver");
  function.node = FindNode(system, folder, function);
  // An unknown Google device that was handed to user space is a future TPU.
  if (!IsTpuPciDevice(function.device) && !function.node) return std::nullopt;
  function.generation = GenerationOfPciId(function.device, 0);
  if (function.generation == nullptr)
    function.generation = GenerationOfPciId(
        function.device, ReadPciId(system, folder + "/subsystem_device"));
  function.numa_node = ParseInt(system.ReadText(folder + "/numa_node"));
  return function;
}

// The functions of one PCI slot are one chip.
LocalChips GroupIntoChips(System& system,
                          const std::vector<PciFunction>& functions) {
  LocalChips local;
  for (const PciFunction& function : functions) {
    const bool same_slot = !local.chips.empty() &&
                           Cut(local.chips.back().pci_address, ".").first ==
                               Cut(function.address, ".").first;
    const bool single_function = function.generation != nullptr &&
                                 function.generation->pci_functions == 1;
    if (!same_slot || single_function) {
      local.chips.push_back({.pci_address = function.address,
                             .pci_device = Format("{:#06x}", function.device),
                             .driver = function.driver,
                             .numa_node = function.numa_node,
                             .present = true});
    }
    Chip& chip = local.chips.back();
    if (function.node) chip.nodes.push_back(*function.node);
    chip.present = chip.present && function.node && system.Stat(*function.node);
    chip.available = chip.present;
    if (local.generation == nullptr) local.generation = function.generation;
  }
  return local;
}

// The positions, among the present chips, that a visibility variable lists.
absl::StatusOr<std::set<int>> ListedPositions(
    const Hint& variable, const std::vector<Chip*>& present) {
  std::set<int> positions;
  for (const std::string_view item : SplitList(variable.value, ", ")) {
    if (variable.source == "TPU_VISIBLE_DEVICE_PATHS") {
      const auto owner = std::ranges::find_if(present, [&](const Chip* chip) {
        return std::ranges::count(chip->nodes, item) > 0;
      });
      positions.insert(static_cast<int>(owner - present.begin()));
    } else if (const std::optional<int> index = ParseInt(item)) {
      positions.insert(*index);
    } else {
      return Invalid("{} is not a comma list of chip numbers.",
                     variable.Quoted());
    }
  }
  return positions;
}

void ApplyVisibility(System& system, LocalChips& local) {
  const Hint variable = HintFromVariables(
      system,
      {"TPU_VISIBLE_DEVICE_PATHS", "TPU_VISIBLE_CHIPS", "TPU_VISIBLE_DEVICES"});
  std::vector<Chip*> present;
  for (Chip& chip : local.chips) {
    if (chip.present) present.push_back(&chip);
  }
  if (!variable || present.empty()) return;
  const std::string fix = Format(
      "unset {}  # or: eval \"$(tpu-info env --chips 0)\"", variable.source);
  const auto positions = ListedPositions(variable, present);
  if (!positions.ok())
    return AddFinding(local.findings, "env-invalid",
                      Message(positions.status()), fix);
  if (positions->empty()) return;
  local.narrowed_by = variable.source;
  const int count = static_cast<int>(present.size());
  for (int i = 0; i < count; ++i)
    present[static_cast<size_t>(i)]->available = positions->contains(i);
  if (*positions->rbegin() >= count) {
    AddFinding(local.findings, "env-inconsistent",
               Format("{} names a chip that is not here: this process can see "
                      "{}, numbered from 0.",
                      variable.Quoted(), Count(count, "chip")),
               fix);
  }
}

}  // namespace

int CountChips(const std::vector<Chip>& chips, bool Chip::*property) {
  return static_cast<int>(std::ranges::count(chips, true, property));
}

LocalChips ScanChips(System& system) {
  std::vector<PciFunction> functions;
  for (const std::string& address :
       system.ListFolder("/sys/bus/pci/devices", {})) {
    if (auto function = ReadTpuFunction(system, address))
      functions.push_back(*std::move(function));
  }
  LocalChips local = GroupIntoChips(system, functions);
  ApplyVisibility(system, local);
  const int available = CountChips(local.chips, &Chip::available);
  if (local.generation != nullptr) {
    local.accelerators = available * local.generation->devices_per_chip;
  } else if (available > 0) {
    local.accelerators.reset();
  }
  return local;
}

}  // namespace tpuresolve::inline v1
