#include "topology/chip_table.h"

#include <algorithm>
#include <array>
#include <span>
#include <string>
#include <string_view>

#include "base/text.h"

namespace tpuresolve::inline v1 {
namespace {

constexpr const char* kBaseRuntime = "tpu-ubuntu2204-base";
constexpr const char* kAcceleratorImage =
    "ubuntu-accel-2204-amd64-tpu-v5e-v5p-v6e";

constexpr auto kGenerations = std::to_array<Generation>({
    {.name = "v2",
     .type_prefixes = "v2",
     .pci_device = 0x0027,
     .pci_subsystem = 0x004e,
     .vfio = false,
     .cores_per_chip = 2,
     .devices_per_chip = 2,
     .dimensions = 2,
     .duty_cycle_per_chip = true,
     .runtime_version = kBaseRuntime},
    {.name = "v3",
     .type_prefixes = "v3",
     .gke_labels = "tpu-v3-slice,tpu-v3-device",
     .machine_families = "ct3p,ct3",
     .pci_device = 0x0027,
     .pci_subsystem = 0x004f,
     .vfio = false,
     .cores_per_chip = 2,
     .devices_per_chip = 2,
     .dimensions = 2,
     .duty_cycle_per_chip = true,
     .runtime_version = kBaseRuntime},
    {.name = "v4",
     .type_prefixes = "v4",
     .gke_labels = "tpu-v4-podslice",
     .machine_families = "ct4p",
     .pci_device = 0x005e,
     .vfio = false,
     .cores_per_chip = 2,
     .dimensions = 3,
     .runtime_version = kBaseRuntime},
    {.name = "v4lite",
     .type_prefixes = "v4lite,v4i",
     .gke_labels = "tpu-v4-lite-device",
     .machine_families = "ct4l",
     .pci_device = 0x0056,
     .vfio = false,
     .dimensions = 2,
     .twin = "v4"},
    {.name = "v5e",
     .type_prefixes = "v5litepod,v5lite,v5lite_pod",
     .gke_labels = "tpu-v5-lite-podslice,tpu-v5-lite-device",
     .machine_families = "ct5lp,ct5l",
     .pci_device = 0x0063,
     .dimensions = 2,
     .has_one_chip_vm = true,
     .has_eight_chip_vm = true,
     .wrapping_side = 16,
     .wants_huge_pages = true,
     .runtime_version = "v2-alpha-tpuv5-lite"},
    {.name = "v5p",
     .type_prefixes = "v5p,v5",
     .gke_labels = "tpu-v5p-slice",
     .machine_families = "ct5p",
     .pci_device = 0x0062,
     .cores_per_chip = 2,
     .dimensions = 3,
     .wants_huge_pages = true,
     .runtime_version = "v2-alpha-tpuv5",
     .image_family = kAcceleratorImage},
    {.name = "v6e",
     .type_prefixes = "v6e,trillium",
     .gke_labels = "tpu-v6e-slice",
     .machine_families = "ct6e",
     .pci_device = 0x006f,
     .dimensions = 2,
     .has_one_chip_vm = true,
     .has_eight_chip_vm = true,
     .wrapping_side = 16,
     .wants_huge_pages = true,
     .has_control_service = true,
     .announced = 202405,
     .runtime_version = "v2-alpha-tpuv6e",
     .image_family = kAcceleratorImage},
    {.name = "7x",
     .type_prefixes = "tpu7x,v7x,ironwood",
     .gke_labels = "tpu7x",
     .machine_families = "tpu7x",
     .pci_device = 0x0076,
     .pci_functions = 2,
     .cores_per_chip = 2,
     .devices_per_chip = 2,
     .dimensions = 3,
     .has_one_chip_vm = true,
     .wants_huge_pages = true,
     .has_control_service = true,
     .announced = 202504,
     .image_family = "ubuntu-accel-2404-amd64-tpu-tpu7x"},
    {.name = "7",
     .type_prefixes = "tpu7",
     .gke_labels = "tpu7",
     .machine_families = "tpu7",
     .pci_functions = 2,
     .cores_per_chip = 2,
     .devices_per_chip = 2,
     .dimensions = 3,
     .has_one_chip_vm = true,
     .twin = "7x",
     .wants_huge_pages = true},
    {.name = "8i",
     .type_prefixes = "tpu8i",
     .pci_device = 0x0083,
     .cores_per_chip = 2,
     .devices_per_chip = 2,
     .wants_huge_pages = true,
     .four_chip_grid = {4, 1, 1},
     .announced = 202604},
    {.name = "8t",
     .type_prefixes = "tpu8t",
     .pci_device = 0x007c,
     .wants_huge_pages = true,
     .announced = 202604},
});

// gVNIC, NVMe, two Ethernet cards, a switch FPGA and the Pixel Neural Core.
constexpr std::array kOtherGoogleDevices = {0x0042, 0x001f, 0x001d,
                                            0x002d, 0x0065, 0xabcd};

const Generation* Listing(std::string_view Generation::*list,
                          std::string_view item) {
  const std::string wanted = Lower(Trim(item));
  for (const Generation& generation : kGenerations) {
    if (std::ranges::count(SplitList(generation.*list), wanted) > 0)
      return &generation;
  }
  return nullptr;
}

}  // namespace

std::span<const Generation> AllGenerations() { return kGenerations; }

const Generation* GenerationNamed(std::string_view name_or_type_prefix) {
  const Generation* named = Listing(&Generation::name, name_or_type_prefix);
  return named != nullptr
             ? named
             : Listing(&Generation::type_prefixes, name_or_type_prefix);
}

const Generation* GenerationOfGkeLabel(std::string_view label) {
  return Listing(&Generation::gke_labels, label);
}

const Generation* GenerationOfMachineFamily(std::string_view family) {
  return Listing(&Generation::machine_families, family);
}

const Generation* GenerationOfPciId(int device, int subsystem) {
  for (const Generation& generation : kGenerations) {
    const bool subsystem_fits =
        generation.pci_subsystem == 0 || generation.pci_subsystem == subsystem;
    if (device != 0 && generation.pci_device == device && subsystem_fits)
      return &generation;
  }
  return nullptr;
}

bool IsTpuPciDevice(int device) {
  return device != 0 &&
         std::ranges::count(kGenerations, device, &Generation::pci_device) > 0;
}

bool IsOtherGooglePciDevice(int device) {
  return std::ranges::count(kOtherGoogleDevices, device) > 0;
}

}  // namespace tpuresolve::inline v1
