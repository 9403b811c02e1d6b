#include "report/summary.h"

#include <cstddef>
#include <string>
#include <string_view>

#include "base/findings.h"
#include "base/format.h"
#include "base/text.h"
#include "resolver/host_report.h"
#include "vm_arch/processes.h"

namespace tpuresolve::inline v1 {
namespace {

std::string FirstToLast(const Strings& devices) {
  if (devices.size() == 1) return devices.front();
  const auto [first_task, first] = Cut(devices.front(), "/device:");
  const auto [last_task, last] = Cut(devices.back(), "/device:");
  return Format(
      "{} to {}", devices.front(),
      first_task == last_task ? last : std::string_view(devices.back()));
}

std::string DescribeSize(const Tpu& tpu) {
  Strings parts;
  if (tpu.slice.chips) {
    parts.push_back(Count(*tpu.slice.chips, "chip") +
                    (tpu.topology ? Format(" ({})", *tpu.topology) : ""));
  } else if (tpu.local) {
    return Format("{} here, in a slice of unknown size",
                  Count(std::ssize(tpu.chips), "chip"));
  }
  if (tpu.slice.devices) parts.push_back(Count(*tpu.slice.devices, "device"));
  if (tpu.slice.hosts)
    parts.push_back(
        Count(*tpu.slice.hosts, tpu.local ? "host" : "remote worker"));
  std::string size = Join(parts);
  if (tpu.worker_id && tpu.slice.hosts > 1)
    size += Format("; this is worker {}", *tpu.worker_id);
  return size;
}

}  // namespace

std::string Headline(const Tpu& tpu) {
  if (tpu.architecture == Architecture::kNone)
    return "No TPU on this machine, and none is named";
  std::string kind =
      tpu.architecture == Architecture::kTpuVm ? "TPU VM" : "TPU Node";
  if (tpu.accelerator_type || tpu.generation) {
    kind +=
        " " + (tpu.accelerator_type ? *tpu.accelerator_type : *tpu.generation);
  } else if (tpu.local) {
    kind += " of an unknown generation";
  }
  const std::string size = DescribeSize(tpu);
  return size.empty() ? kind : Format("{}: {}", kind, size);
}

std::string WrappingAxes(const Topology& topology) {
  Strings axes;
  for (size_t axis = 0; axis < topology.wrap.size(); ++axis) {
    if (topology.wrap[axis]) axes.emplace_back(1, "xyz"[axis]);
  }
  return Join(axes);
}

std::string Headline(const Topology& topology) {
  return Format("{}: {} ({}), {}, {}", topology.accelerator_type,
                Count(*topology.slice.chips, "chip"), topology.topology,
                Count(*topology.slice.devices, "device"),
                Count(*topology.slice.hosts, "host"));
}

std::string Whereabouts(const Tpu& tpu) {
  Strings parts;
  if (tpu.name) parts.push_back(*tpu.name);
  if (tpu.zone) parts.push_back("zone " + *tpu.zone);
  if (tpu.project) parts.push_back("project " + *tpu.project);
  if (tpu.state) parts.push_back(*tpu.state);
  if (tpu.health) parts.push_back(*tpu.health);
  if (tpu.platform && tpu.local) parts.push_back("on " + *tpu.platform);
  return Join(parts);
}

Facts AddressingFacts(const Tpu& tpu) {
  Facts facts;
  if (tpu.num_accelerators) {
    facts.emplace_back(
        "Accelerators",
        Format("{} {}{}", *tpu.num_accelerators,
               tpu.local ? "for this process" : "on each worker",
               tpu.narrowed_by ? ", as set by " + *tpu.narrowed_by : ""));
  }
  if (tpu.master)
    facts.emplace_back(
        "Master",
        tpu.master->empty()
            ? "\"\" (the target is \"local\"; there is no /job:worker)"
            : *tpu.master);
  if (!tpu.logical_devices.empty())
    facts.emplace_back("Devices", FirstToLast(tpu.logical_devices));
  if (!tpu.gcs_devices.empty())
    facts.emplace_back("GCS set-up", FirstToLast(tpu.gcs_devices));
  if (tpu.workers.size() > 1)
    facts.emplace_back("Workers", JoinSome(tpu.workers, 4));
  if (tpu.num_slices > 1)
    facts.emplace_back("Multislice",
                       Format("slice {} of {}", tpu.slice_id, tpu.num_slices));
  if (const Launch& launch = tpu.launch;
      launch.world_size > 1 && launch.rank && launch.coordinator_host) {
    facts.emplace_back("Launch",
                       Format("rank {} of {}, coordinator {}", *launch.rank,
                              *launch.world_size, *launch.coordinator_host));
  }
  Strings packages;
  for (const auto& [name, version] : tpu.packages)
    packages.push_back(Format("{} {}", name, version));
  if (!packages.empty()) facts.emplace_back("Packages", Join(packages));
  return facts;
}

std::string ChipStatus(const Tpu& tpu, const Chip& chip) {
  Strings parts;
  for (const Holder& holder : chip.holders) {
    Strings details = {holder.pid == 0 ? "in another container"
                                       : Format("pid {}", holder.pid)};
    if (holder.relation != "other")
      details.emplace_back(holder.relation == "self" ? "this process"
                                                     : "our parent");
    if (holder.user) details.push_back(*holder.user);
    if (holder.age_seconds) details.push_back(DescribeAge(*holder.age_seconds));
    if (holder.container) details.push_back("container " + *holder.container);
    parts.push_back(
        Format("{} ({})", holder.name.value_or("a process"), Join(details)));
  }
  if (!chip.available)
    parts.emplace_back(chip.nodes.empty() ? "no driver"
                       : chip.present     ? "hidden by a variable"
                                          : "node missing");
  if (!parts.empty()) return Join(parts, "; ");
  if (!WasChecked(tpu, "holders")) return "available";
  // A job that is hidden from this user may still show in its metrics.
  return HasFinding(tpu.findings, "holders-hidden") || !tpu.usage.empty()
             ? "no holder seen"
             : "free";
}

std::string Gibibytes(double bytes) {
  return Format("{:.2f} GiB", bytes / (1 << 30));
}

}  // namespace tpuresolve::inline v1
