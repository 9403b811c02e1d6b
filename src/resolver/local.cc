#include "resolver/local.h"

#include <string>
#include <tuple>

#include "base/status.h"
#include "metadata/instance.h"
#include "resolver/slice_members.h"
#include "resolver/slice_shape.h"
#include "tpuresolve/device_name.h"

namespace tpuresolve::inline v1 {
namespace {

constexpr const char* kPciDevices = "/sys/bus/pci/devices";

void DecideIdentity(const HintLayers& layers, Tpu& tpu) {
  for (const auto& [key, hint, fact] :
       {std::tuple{"name", &SliceHints::name, &Tpu::name},
        {"project", &SliceHints::project, &Tpu::project},
        {"zone", &SliceHints::zone, &Tpu::zone}}) {
    for (const SliceHints& layer : layers) {
      if (tpu.*fact || !(layer.*hint)) continue;
      tpu.*fact = (layer.*hint).value;
      tpu.sources[key] = (layer.*hint).source;
    }
  }
}

void CountDevices(const LocalChips& local, Tpu& tpu) {
  const int chips = static_cast<int>(local.chips.size());
  const int available = CountChips(local.chips, &Chip::available);
  tpu.host.chips = chips;
  tpu.num_accelerators = local.accelerators;
  if (const Generation* generation =
          GenerationNamed(tpu.generation.value_or(""))) {
    tpu.host = {chips, chips * generation->cores_per_chip,
                chips * generation->devices_per_chip};
    tpu.num_accelerators = available * generation->devices_per_chip;
  } else {
    AddFinding(tpu.findings, "unknown-chip",
               Format("The generation of Google's chip {} is unknown to this "
                      "release, so its cores and devices are not counted.",
                      local.chips.front().pci_device));
  }
  for (int index = 0; index < tpu.num_accelerators.value_or(0); ++index)
    tpu.logical_devices.push_back(LocalDeviceName("TPU", index));
  tpu.sources["chips"] = tpu.sources["host"] = kPciDevices;
  tpu.sources["master"] = tpu.sources["gcs_devices"] = "the chips are local";
  tpu.sources["num_accelerators"] = tpu.sources["logical_devices"] =
      local.narrowed_by.empty() ? "/dev" : local.narrowed_by;
}

Tpu Weigh(const HintLayers& layers, const LocalChips& local, bool is_final) {
  Tpu tpu{.architecture = Architecture::kTpuVm,
          .local = true,
          .master = "",
          .gcs_devices = {LocalDeviceName("CPU", 0)},
          .chips = local.chips,
          .findings = local.findings};
  DecideShape(layers, local, tpu);
  if (is_final) InferShapeFromChips(local, tpu);
  DecideMembers(layers, tpu);
  DecideIdentity(layers, tpu);
  CountDevices(local, tpu);
  return tpu;
}

bool IsComplete(const Tpu& tpu) {
  return tpu.topology && tpu.launch.rank && tpu.launch.coordinator_host;
}

void ExplainGaps(const absl::Status& metadata, bool skipped, Tpu& tpu) {
  std::string cause = "the metadata server does not describe it";
  if (skipped) cause = "TPU_SKIP_MDS_QUERY rules out the metadata server";
  if (!metadata.ok()) cause = Message(metadata);
  if (metadata.ok() && (tpu.accelerator_type || !tpu.generation)) return;
  AddFinding(
      tpu.findings, "metadata-unavailable",
      Format("The slice {}: {}.",
             tpu.topology ? "is known only in part" : "is of unknown size",
             cause),
      "Describe the slice in TPU_ACCELERATOR_TYPE, TPU_WORKER_ID and "
      "TPU_WORKER_HOSTNAMES; in a container, --network=host also reaches the "
      "server.");
}

}  // namespace

std::string LocalDeviceName(const std::string& type, int index) {
  return ToString(DeviceName{"localhost", 0, 0, type, index});
}

Tpu NoTpu() {
  return {.num_accelerators = 0,
          .master = "",
          .gcs_devices = {LocalDeviceName("CPU", 0)},
          .sources = {{"architecture", kPciDevices}}};
}

Tpu ResolveLocal(const Session& session, const LocalChips& local) {
  HintLayers layers = {HintsFromEnvironment(session.system)};
  if (Tpu tpu = Weigh(layers, local, /*is_final=*/false); IsComplete(tpu))
    return tpu;

  const std::string skip = session.system.Env("TPU_SKIP_MDS_QUERY");
  const bool skipped = !skip.empty() && ParseBool(skip).value_or(true);
  const auto metadata = skipped ? HintLayers() : HintsFromMetadata(session);
  if (metadata.ok())
    layers.insert(layers.end(), metadata->begin(), metadata->end());
  // The file is a copy made at boot, and may have come along with a disk image.
  if (layers.size() == 1 || !layers[1].type)
    layers.push_back(HintsFromTpuEnvFile(session.system));
  Tpu tpu = Weigh(layers, local, /*is_final=*/true);
  ExplainGaps(metadata.status(), skipped, tpu);
  return tpu;
}

}  // namespace tpuresolve::inline v1
