#include "resolver/host_report.h"

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "base/status.h"
#include "base/time.h"
#include "topology/device_name.h"
#include "topology/spelling.h"

namespace tpuresolve::inline v1 {
namespace {

void AddChips(const Host& host, Tpu& tpu) {
  tpu.chips.clear();
  for (const LocalChip& chip : host.local.chips) {
    Chip& shown = tpu.chips.emplace_back(Chip{.pci_address = chip.pci_address,
                                              .pci_device = chip.pci_device,
                                              .driver = chip.driver,
                                              .nodes = chip.Paths(),
                                              .numa_node = chip.numa_node,
                                              .present = chip.present,
                                              .available = chip.Available(),
                                              .cpus = chip.cpus});
    for (const DeviceNode& node : chip.nodes) {
      if (node.visible) shown.available_nodes.push_back(node.path);
    }
    if (!host.occupancy) continue;
    shown.holders = HoldersOf(chip, *host.occupancy);
    shown.busy = IsBusy(chip, *host.occupancy);
  }
}

void AddLocalFacts(const Host& host, Tpu& tpu) {
  tpu.host = {host.local.Total()};
  if (host.generation != nullptr)
    tpu.host = CountsOfHost(*host.generation, host.local.Total());
  if (host.generation != nullptr || host.Accelerators() == 0)
    tpu.num_accelerators = host.Accelerators();
  for (int index = 0; index < tpu.num_accelerators.value_or(0); ++index)
    tpu.logical_devices.push_back(LocalDeviceName("TPU", index));
  if (host.local.narrowed_by) tpu.narrowed_by = host.local.narrowed_by.source;
}

LocalChips ChipsOf(const Tpu& tpu) {
  LocalChips local{.generation = GenerationNamed(tpu.generation.value_or(""))};
  for (const Chip& chip : tpu.chips) {
    LocalChip& typed = local.chips.emplace_back(
        LocalChip{.pci_address = chip.pci_address,
                  .pci_device = chip.pci_device,
                  .driver = chip.driver,
                  .numa_node = chip.numa_node,
                  .present = chip.present && !chip.nodes.empty(),
                  .cpus = chip.cpus});
    for (const std::string& path : chip.nodes) {
      const bool listed = chip.available_nodes.empty() ||
                          std::ranges::count(chip.available_nodes, path) > 0;
      typed.nodes.push_back(
          {.path = path, .visible = chip.available && listed});
    }
  }
  if (tpu.narrowed_by)
    local.narrowed_by = {"?", *tpu.narrowed_by, Origin::kVariable};
  return local;
}

Occupancy OccupancyOf(const Tpu& tpu) {
  Occupancy occupancy;
  for (const Chip& chip : tpu.chips) {
    const bool named =
        std::ranges::count(chip.holders, "device", &Holder::evidence) > 0;
    for (const std::string& path : chip.nodes)
      occupancy.nodes[path].open = named ? std::optional(false) : chip.busy;
    for (const Holder& holder : chip.holders) {
      occupancy.processes.emplace(holder.pid, holder);
      if (holder.evidence == "lock") {
        occupancy.lock_owners.insert(holder.pid);
      } else if (holder.evidence == "vfio") {
        occupancy.unplaced.insert(holder.pid);
      } else {
        for (const std::string& path :
             holder.nodes.empty() ? chip.nodes : holder.nodes)
          occupancy.nodes[path].pids.insert(holder.pid);
      }
    }
  }
  return occupancy;
}

}  // namespace

absl::StatusOr<Slice> KnownSlice(const Host& host) {
  if (host.slice) return *host.slice;
  return Error(Code::kFailedPrecondition,
               "{}; name a type, as in `tpu-info topology v5p-128`",
               host.architecture == Architecture::kNone
                   ? "There is no TPU here"
                   : "The shape of this slice is not known");
}

void UpdateUse(const Host& host, Tpu& tpu) {
  if (host.IsLocal()) AddChips(host, tpu);
  if (host.activity) tpu.usage = host.activity->usage;
  tpu.placement = host.placement;
  tpu.hostname = host.hostname;
  tpu.timestamp.reset();
  if (host.observed_at) tpu.timestamp = FormatTime(*host.observed_at);
}

Tpu MakeReport(const Host& host) {
  Tpu tpu{.simulated = host.simulated,
          .architecture = host.architecture,
          .local = host.IsLocal(),
          .name = host.name,
          .project = host.project,
          .zone = host.zone,
          .accelerator_type = host.stated_type,
          .worker_id = host.worker_id,
          .workers = host.workers,
          .process_hosts = host.process_hosts,
          .slice_id = host.slice_id.value_or(0),
          .num_slices = host.num_slices,
          .launch = host.launch,
          .sources = host.sources,
          .findings = host.findings,
          .checked = host.checked};
  SortFindings(tpu.findings);
  if (host.platform)
    tpu.platform = kPlatformNames[static_cast<size_t>(*host.platform)];
  if (host.generation != nullptr) tpu.generation = host.generation->name;
  if (const auto& slice = host.slice) {
    tpu.accelerator_type = slice->Type();
    tpu.topology = slice->ShapeName();
    tpu.wrap = slice->wrap;
    tpu.twisted = slice->twisted;
    tpu.host = CountsOfHost(*slice->generation, slice->ChipsPerHost());
    tpu.slice = CountsOf(*slice);
  }
  if (host.stated_shape) {
    tpu.topology = ShapeText(*host.generation, *host.stated_shape);
    tpu.slice.chips = Volume(*host.stated_shape);
  }
  if (host.job_shape)
    tpu.launch.topology = ShapeText(*host.generation, *host.job_shape);
  tpu.slice.hosts = host.hosts;
  if (host.python) tpu.packages = host.python->Versions();
  if (host.remote) {
    AddRemoteFacts(*host.remote, tpu);
    return tpu;
  }
  tpu.master = "";
  tpu.gcs_devices = GcsDevices("", 0);
  tpu.num_accelerators = host.IsLocal() ? std::nullopt : std::optional(0);
  if (host.IsLocal()) AddLocalFacts(host, tpu);
  UpdateUse(host, tpu);
  return tpu;
}

bool WasChecked(const Tpu& tpu, std::string_view topic) {
  return std::ranges::count(tpu.checked, topic) > 0;
}

Host HostOf(const Tpu& tpu) {
  Host host{.simulated = tpu.simulated,
            .architecture = tpu.architecture,
            .local = ChipsOf(tpu),
            .name = tpu.name,
            .hosts = tpu.slice.hosts,
            .worker_id = tpu.worker_id,
            .workers = tpu.workers,
            .process_hosts = tpu.process_hosts,
            .slice_id = tpu.slice_id,
            .num_slices = tpu.num_slices,
            .launch = tpu.launch,
            .occupancy = OccupancyOf(tpu),
            .placement = tpu.placement,
            .checked = tpu.checked,
            .sources = tpu.sources,
            .findings = tpu.findings};
  host.generation = host.local.generation;
  if (const auto* platform =
          std::ranges::find(kPlatformNames, tpu.platform.value_or(""));
      platform != kPlatformNames.end())
    host.platform = static_cast<Platform>(platform - kPlatformNames.begin());
  if (!tpu.local && tpu.architecture != Architecture::kNone)
    host.remote.emplace();
  if (const auto shape = ParseExtent(tpu.launch.topology.value_or(""));
      shape.ok() && host.generation != nullptr)
    host.job_shape = *shape;
  if (!tpu.accelerator_type || !tpu.topology) return host;
  if (auto slice = ParseSlice(*tpu.accelerator_type, *tpu.topology,
                              tpu.slice.hosts > 1 ? kPodChipsPerHost : 0);
      slice.ok()) {
    slice->wrap = tpu.wrap.value_or(slice->wrap);
    slice->twisted = tpu.twisted.value_or(false);
    host.slice = *slice;
  }
  return host;
}

}  // namespace tpuresolve::inline v1
