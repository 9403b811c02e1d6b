#include <linux/capability.h>

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/format.h"
#include "doctor/checks.h"
#include "topology/shape.h"
#include "vm_arch/chips.h"
#include "vm_arch/lock.h"

namespace tpuresolve::inline v1 {
namespace {

constexpr const char* kVfioContainer = "/dev/vfio/vfio";

// The nodes that a job on the chosen chips opens.
Strings NodesOf(const Tpu& tpu, bool (*chosen)(const Chip&)) {
  Strings nodes;
  for (const Chip& chip : tpu.chips) {
    if (chosen(chip))
      nodes.insert(nodes.end(), chip.nodes.begin(), chip.nodes.end());
  }
  if (!nodes.empty() && nodes.front().starts_with("/dev/vfio/"))
    nodes.emplace_back(kVfioContainer);
  return nodes;
}

std::string ShellWords(const Strings& words, std::string_view prefix = "") {
  Strings quoted;
  for (const std::string& word : words)
    quoted.push_back(Format("{}{}", prefix, ShellQuote(word)));
  return Join(quoted, " ");
}

// A container may rightly be given only some chips of a single host, provided
// that they form a grid and the bounds say so.
bool IsDeliberateSubset(System& system, const Tpu& tpu) {
  const int present = CountChips(tpu.chips, &Chip::present);
  const auto bounds = ParseExtent(system
                                      .FirstEnv({"TPU_CHIPS_PER_PROCESS_BOUNDS",
                                                 "TPU_CHIPS_PER_HOST_BOUNDS"})
                                      .second);
  return present > 0 && bounds.ok() && Volume(*bounds) <= present;
}

// CAP_IPC_LOCK, which root and privileged containers have, lifts the limit.
bool MayLockAnyAmount(System& system) {
  const std::string line =
      system.ReadText("/proc/self/status", KeepLines([](std::string_view text) {
                        return text.starts_with("CapEff:");
                      }));
  const std::string_view mask = Trim(Cut(line, ":").second);
  uint64_t capabilities = 0;
  std::from_chars(mask.data(), mask.data() + mask.size(), capabilities, 16);
  return (capabilities >> CAP_IPC_LOCK & 1) != 0;
}

}  // namespace

void CheckDriver(System&, Tpu& tpu) {
  Strings unbound;
  for (const Chip& chip : tpu.chips) {
    if (chip.nodes.empty())
      unbound.push_back(
          chip.pci_address +
          (chip.driver ? Format(" (bound to {})", *chip.driver) : ""));
  }
  if (unbound.empty()) return;
  const Generation* generation = GenerationNamed(tpu.generation.value_or(""));
  std::string fix =
      "Recreate the VM with the runtime version for its generation: gcloud "
      "compute tpus tpu-vm versions list";
  if (generation != nullptr && generation->vfio) {
    fix = Format(
        "sudo modprobe vfio-pci && echo {:x} {} | sudo tee "
        "/sys/bus/pci/drivers/vfio-pci/new_id  # or recreate the VM with the "
        "runtime version for {}",
        kGooglePciVendor, tpu.chips.front().pci_device.substr(2),
        generation->name);
  }
  AddFinding(tpu.findings, "driver-unbound",
             Format("No TPU driver is bound to {}: {}. The usual cause is the "
                    "wrong OS image.",
                    Count(std::ssize(unbound), "chip"), JoinSome(unbound)),
             fix);
}

void CheckDeviceNodes(System& system, Tpu& tpu) {
  const bool subset = IsDeliberateSubset(system, tpu);
  Strings missing =
      subset ? NodesOf(tpu, [](const Chip& chip) { return chip.present; })
             : NodesOf(tpu, [](const Chip&) { return true; });
  const Strings needed = missing;
  std::erase_if(missing, [&](const std::string& node) {
    return system.Stat(node).has_value();
  });
  if (missing.empty()) return;
  AddFinding(
      tpu.findings, "device-nodes-missing",
      Format("The chips are on the bus, but this process has no {}. A "
             "container must be given the nodes.",
             JoinSome(missing, 9)),
      tpu.platform == "gke"
          ? Format("Add to the container: resources.limits: {{google.com/tpu: "
                   "{}}}",
                   tpu.chips.size())
          : Format("docker run {} ...", ShellWords(needed, "--device=")));
}

void CheckNodePermissions(System& system, Tpu& tpu) {
  Strings denied;
  FileInfo example;
  for (const std::string& node :
       NodesOf(tpu, [](const Chip& chip) { return chip.available; })) {
    const std::optional<FileInfo> info = system.Stat(node);
    if (!info || info->writable) continue;
    denied.push_back(node);
    example = *info;
  }
  if (denied.empty()) return;
  AddFinding(tpu.findings, "device-permission",
             Format("User {} may not open {} (owner {}, mode {}).",
                    system.UserName(system.Self().uid), JoinSome(denied, 9),
                    system.UserName(example.uid), example.mode),
             "sudo chmod 666 " + ShellWords(denied));
}

void CheckChipCount(System&, Tpu& tpu) {
  const int found = static_cast<int>(tpu.chips.size());
  const auto topology = DescribeTopology(tpu);
  std::string expectation = "no TPU VM has that many";
  if (topology.ok()) {
    // A container with a share of the host may describe only its share.
    const int expected = *topology->host.chips;
    if (found == expected ||
        (found > expected &&
         CountChips(tpu.chips, &Chip::available) <= expected))
      return;
    expectation =
        Format("a host of a {} has {}", topology->accelerator_type, expected);
  } else if (GridOfChips(found) || !tpu.generation) {
    return;
  }
  AddFinding(
      tpu.findings, "chip-count-mismatch",
      Format("The PCI bus has {}, and {}.", Count(found, "chip"), expectation),
      "sudo reboot  # if the count stays wrong, the host is faulty: recreate "
      "the TPU");
}

void CheckLockFile(System& system, Tpu& tpu) {
  const std::optional<FileInfo> lock = system.Stat(kLibtpuLockFile);
  // While somebody holds it, removing it would let two jobs collide.
  if (!lock || lock->writable || HasFinding(tpu.findings, "tpu-busy")) return;
  AddFinding(tpu.findings, "lock-inaccessible",
             Format("{} was left by user {} (mode {}). Older runtimes cannot "
                    "open it, and report the idle TPU as in use.",
                    kLibtpuLockFile, system.UserName(lock->uid), lock->mode),
             Format("sudo rm {}", kLibtpuLockFile));
}

void CheckLogFolder(System& system, Tpu& tpu) {
  std::string folder = system.Env("TPU_LOG_DIR");
  if (folder.empty()) folder = "/tmp/tpu_logs";
  const std::optional<FileInfo> info = system.Stat(folder);
  if (!info || info->writable) return;
  AddFinding(tpu.findings, "log-dir-unwritable",
             Format("The log folder {} belongs to user {} (mode {}), so libtpu "
                    "will keep printing \"Could not open the log file\".",
                    folder, system.UserName(info->uid), info->mode),
             "export TPU_LOG_DIR=$(mktemp -d)");
}

void CheckMemlock(System& system, Tpu& tpu) {
  // The real minimum is unconfirmed. Distributions default to 8 MiB or less,
  // and working TPU containers use 64 GiB.
  constexpr int64_t kLeastPlausible = int64_t{1} << 30;
  const std::optional<int64_t> limit = system.Self().memlock_bytes;
  if (!limit || *limit >= kLeastPlausible || MayLockAnyAmount(system)) return;
  AddFinding(tpu.findings, "memlock-low",
             Format("Locked memory is limited to {} KiB. libtpu pins its "
                    "buffers, and TPU images set no limit.",
                    *limit / 1024),
             "sudo prlimit --pid $$ --memlock=unlimited  # or: docker run "
             "--ulimit memlock=-1 ...");
}

void CheckHugePages(System& system, Tpu& tpu) {
  const Generation* generation = GenerationNamed(tpu.generation.value_or(""));
  if (generation == nullptr || !generation->wants_huge_pages) return;
  const std::string path = "/sys/kernel/mm/transparent_hugepage/enabled";
  const std::string setting = system.ReadText(path);
  if (setting.empty() || Contains(setting, "[always]")) return;
  AddFinding(tpu.findings, "hugepages-off",
             Format("Transparent huge pages are not always on ({}), which "
                    "slows the runtime's start and shutdown.",
                    Excerpt(setting)),
             "echo always | sudo tee " + path);
}

}  // namespace tpuresolve::inline v1
