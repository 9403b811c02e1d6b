// The first screen: what this is, who has it, how busy it is, how to address
// it.
#include <algorithm>
#include <utility>

#include "base/format.h"
#include "report/formats.h"
#include "report/screens.h"
#include "report/summary.h"
#include "resolver/host_report.h"

namespace tpuresolve::inline v1 {
namespace {

std::string Bar(double fraction, size_t cells) {
  const double length = fraction * static_cast<double>(cells);
  std::string bar;
  for (size_t i = 0; i < cells; ++i)
    bar += static_cast<double>(i) + 0.5 <= length ? "■" : "·";
  return bar;
}

std::string FirstToLast(const Strings& devices) {
  if (devices.size() == 1) return devices.front();
  const auto [first_task, first] = Cut(devices.front(), "/device:");
  const auto [last_task, last] = Cut(devices.back(), "/device:");
  return Format(
      "{} to {}", devices.front(),
      first_task == last_task ? last : std::string_view(devices.back()));
}

void DrawChips(const Tpu& tpu, Page& page) {
  Rows rows;
  for (const Chip& chip : tpu.chips) {
    rows.push_back({{std::to_string(rows.size())},
                    {chip.pci_address},
                    {chip.nodes.empty() ? "-" : Join(chip.nodes, " ")},
                    {chip.numa_node ? std::to_string(*chip.numa_node) : "-"},
                    ChipStatus(tpu, chip)});
  }
  if (!rows.empty())
    page.Table({"Chip", "PCI", "Device file", "NUMA", "Status"},
               std::move(rows));
  page.Gap();
}

void DrawUsage(const std::vector<DeviceUsage>& usage, Page& page) {
  const size_t cells = std::clamp<size_t>((page.width() - 40) * 3 / 8, 4, 15);
  Rows rows;
  for (const DeviceUsage& device : usage) {
    std::vector<Cell>& row = rows.emplace_back(std::vector<Cell>{
        {std::to_string(device.device_id)}, {"-"}, {}, {"-"}});
    if (device.hbm_used_bytes && device.hbm_total_bytes > 0) {
      const auto used = static_cast<double>(*device.hbm_used_bytes);
      const auto total = static_cast<double>(*device.hbm_total_bytes);
      row[1] = {Bar(used / total, cells),
                used > 0.95 * total ? Ink::kRed : Ink::kCyan};
      row[2] = {Format("{:>9} / {}", Gibibytes(used), Gibibytes(total))};
    }
    if (const auto& percent = device.duty_cycle_percent)
      row[3] = {Format("{} {:6.2f}%", Bar(*percent / 100, cells), *percent),
                Ink::kGreen};
  }
  if (!rows.empty())
    page.Table({"Device", "Memory", "", "Duty cycle"}, std::move(rows));
}

void DrawJob(const Tpu& tpu, Page& page) {
  if (tpu.num_accelerators) {
    page.Fact("Accelerators",
              Format("{} {}{}", *tpu.num_accelerators,
                     tpu.local ? "for this process" : "on each worker",
                     tpu.narrowed_by ? ", as set by " + *tpu.narrowed_by : ""));
  }
  if (tpu.workers.size() > 1) page.Fact("Workers", JoinSome(tpu.workers, 4));
  if (tpu.num_slices > 1)
    page.Fact("Multislice",
              Format("slice {} of {}", tpu.slice_id, tpu.num_slices));
  const Launch& launch = tpu.launch;
  if (!launch.hosts.empty()) {
    page.Fact("This job",
              Format("a part of the slice{}: {}",
                     launch.topology ? Format(" ({})", *launch.topology) : "",
                     JoinSome(launch.hosts, 4)));
  }
  if (launch.world_size > 1 && launch.rank && launch.coordinator_host)
    page.Fact("Launch", Format("rank {} of {}, coordinator {}", *launch.rank,
                               *launch.world_size, *launch.coordinator_host));
}

void DrawTensorFlowNames(const Tpu& tpu, Page& page) {
  if (!tpu.master) return;
  page.Fact("TensorFlow",
            tpu.master->empty()
                ? R"(connect with tpu="local"; there is no /job:worker)"
                : "connect to " + *tpu.master);
  if (!tpu.logical_devices.empty())
    page.Fact("  devices", FirstToLast(tpu.logical_devices));
  if (!tpu.gcs_devices.empty())
    page.Fact("  GCS login", FirstToLast(tpu.gcs_devices));
}

void DrawTpu(const Tpu& tpu, const std::vector<MetricTable>& latencies,
             Page& page) {
  if (tpu.simulated)
    page.Paragraph("SIMULATED: a made-up host, not this machine", Ink::kYellow);
  page.Paragraph(Headline(tpu), Ink::kBold);
  if (const std::string place = Whereabouts(tpu); !place.empty())
    page.Paragraph(place, Ink::kDim);
  page.Gap();
  if (tpu.architecture == Architecture::kNone) {
    DrawNoTpuAdvice(tpu, page);
  } else {
    DrawChips(tpu, page);
    DrawUsage(tpu.usage, page);
    Draw(latencies, page);
    page.Gap();
    DrawJob(tpu, page);
    DrawTensorFlowNames(tpu, page);
  }
  Draw(tpu.host_groups, page);
  Draw(tpu.findings, page);
  page.Gap();
  page.Picture([&] {
    const std::optional<Slice> slice = HostOf(tpu).slice;
    return slice ? ToSvg(ToTopology(*slice)) : "";
  });
}

}  // namespace

void DrawNoTpuAdvice(const Tpu& tpu, Page& page) {
  const std::optional<Platform> platform = HostOf(tpu).platform;
  if (IsHostedNotebook(platform))
    page.Fact("To get one", HowToGetATpu(platform), Ink::kYellow);
  page.Fact("Looked at",
            "the PCI bus, KUBE_GOOGLE_CLOUD_TPU_ENDPOINTS, TPU_NAME, "
            "TPU_CONFIG, COLAB_TPU_ADDR and XRT_TPU_CONFIG");
  page.Fact("Try", "tpu-info --simulate v5e-16", Ink::kCyan);
  page.Fact("", "tpu-info topology v5p-128", Ink::kCyan);
  page.Fact("", "tpu-info --tpu NAME --zone ZONE", Ink::kCyan);
  page.Gap();
}

void Draw(const Tpu& tpu, Page& page) { DrawTpu(tpu, {}, page); }

void Draw(const Snapshot& snapshot, Page& page) {
  DrawTpu(snapshot.tpu, snapshot.latencies, page);
}

std::string TextFrame(const Frame& frame) {
  return ToText(frame.snapshot, frame.style);
}

}  // namespace tpuresolve::inline v1
