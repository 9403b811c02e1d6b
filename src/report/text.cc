#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "base/format.h"
#include "report/formats.h"
#include "report/page.h"
#include "report/summary.h"
#include "tpuresolve/report.h"

namespace tpuresolve::inline v1 {
namespace {

std::string Bar(double fraction, size_t cells) {
  const double length = fraction * static_cast<double>(cells);
  std::string bar;
  for (size_t i = 0; i < cells; ++i)
    bar += static_cast<double>(i) + 0.5 <= length ? "■" : "·";
  return bar;
}

void AddFindings(const std::vector<Finding>& findings, Page& page) {
  constexpr size_t kColumn = 9;
  for (const Finding& finding : findings) {
    const std::string severity(Name(finding.severity));
    if (finding.severity == Severity::kInfo) {
      page.Field({severity, Ink::kDim}, {finding.message, Ink::kDim}, kColumn);
      continue;
    }
    page.Gap();
    page.Field({severity, finding.severity == Severity::kError ? Ink::kRed
                                                               : Ink::kYellow},
               {finding.code, Ink::kBold}, kColumn);
    page.Paragraph(finding.message, Ink::kPlain, kColumn);
    if (finding.command) page.ShellLine(*finding.command, kColumn);
    // A report of the first release has only the whole fix.
    if (const auto& note = finding.command ? finding.note : finding.fix)
      page.Paragraph(*note, Ink::kCyan, kColumn);
    page.Gap();
  }
}

void AddChips(const Tpu& tpu, Page& page) {
  std::vector<std::vector<Cell>> rows;
  for (const Chip& chip : tpu.chips) {
    const Ink ink = !chip.present          ? Ink::kRed
                    : chip.holders.empty() ? Ink::kGreen
                                           : Ink::kYellow;
    rows.push_back({{std::to_string(rows.size())},
                    {chip.pci_address},
                    {chip.nodes.empty() ? "-" : Join(chip.nodes, " ")},
                    {chip.numa_node ? std::to_string(*chip.numa_node) : "-"},
                    {ChipStatus(tpu, chip), ink}});
  }
  if (!rows.empty())
    page.Table({"Chip", "PCI", "Node", "NUMA", "Status"}, std::move(rows));
}

void AddUsage(const std::vector<DeviceUsage>& usage, Page& page) {
  const size_t cells = std::clamp<size_t>((page.width() - 40) * 3 / 8, 4, 15);
  std::vector<std::vector<Cell>> rows;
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

std::string ShowMetricValue(const MetricValue& value, const std::string& unit) {
  if (const auto* text = std::get_if<std::string>(&value)) return *text;
  if (const auto* flag = std::get_if<bool>(&value)) return *flag ? "yes" : "no";
  const auto* whole = std::get_if<int64_t>(&value);
  const auto* real = std::get_if<double>(&value);
  if (whole == nullptr && real == nullptr) return "-";
  const double number = real != nullptr ? *real : static_cast<double>(*whole);
  if (unit == "bytes") return Gibibytes(number);
  if (unit == "%") return Format("{:.2f}%", number);
  return (real != nullptr ? Format("{:.2f}", number) : std::to_string(*whole)) +
         (unit.empty() ? "" : " " + unit);
}

void AddMetrics(const std::vector<MetricTable>& metrics, Page& page) {
  for (const MetricTable& table : metrics) {
    page.Gap();
    if (table.rows.empty() || table.columns.empty()) {
      page.Paragraph(
          Format("{}: {}", table.name, table.unavailable.value_or("No data.")));
      continue;
    }
    page.Paragraph(table.name, Ink::kBold);
    Strings headers;
    for (const MetricColumn& column : table.columns) {
      std::string& header = headers.emplace_back(
          Cut(column.key, column.unit == "%" ? "_percent" : "_bytes").first);
      std::ranges::replace(header, '_', ' ');
    }
    std::vector<std::vector<Cell>> rows;
    for (const std::vector<MetricValue>& values : table.rows) {
      std::vector<Cell>& row = rows.emplace_back();
      for (size_t i = 0; i < std::min(values.size(), headers.size()); ++i)
        row.push_back({ShowMetricValue(values[i], table.columns[i].unit)});
    }
    page.Table(headers, std::move(rows));
  }
}

void AddGroups(const std::vector<HostGroup>& groups, Page& page) {
  for (const HostGroup& group : groups) {
    const bool usual = &group == groups.data();
    Strings traits;
    for (const auto& [trait, value] : group.traits) {
      const auto common = groups.front().traits.find(trait);
      if (usual || common == groups.front().traits.end() ||
          common->second != value)
        traits.push_back(Format("{}: {}", trait, value));
    }
    page.Gap();
    page.Field({Count(std::ssize(group.hosts), "host"),
                usual ? Ink::kGreen : Ink::kYellow},
               {JoinSome(group.hosts), Ink::kBold}, 12);
    page.Paragraph((usual ? "" : "differs in ") + Join(traits, "; "),
                   Ink::kPlain, 12);
  }
  page.Gap();
}

void AddNoTpuAdvice(Page& page) {
  page.Field({"Looked at", Ink::kDim},
             {"the PCI bus, KUBE_GOOGLE_CLOUD_TPU_ENDPOINTS, TPU_NAME, "
              "TPU_CONFIG, COLAB_TPU_ADDR and XRT_TPU_CONFIG"});
  page.Field({"Try", Ink::kDim}, {"tpu-info --simulate v5e-16", Ink::kCyan});
  page.Field({}, {"tpu-info topology v5p-128", Ink::kCyan});
  page.Field({}, {"tpu-info --tpu NAME --zone ZONE", Ink::kCyan});
}

std::string TpuText(const Tpu& tpu, const std::vector<MetricTable>& latencies,
                    const TextStyle& style) {
  Page page(style);
  if (tpu.simulated)
    page.Paragraph("SIMULATED: a made-up host, not this machine", Ink::kYellow);
  page.Paragraph(Headline(tpu), Ink::kBold);
  if (const std::string place = Whereabouts(tpu); !place.empty())
    page.Paragraph(place, Ink::kDim);
  page.Gap();
  if (tpu.architecture == Architecture::kNone) {
    AddNoTpuAdvice(page);
  } else {
    AddChips(tpu, page);
    page.Gap();
    AddUsage(tpu.usage, page);
    AddMetrics(latencies, page);
    page.Gap();
    for (const auto& [label, value] : AddressingFacts(tpu))
      page.Field({label, Ink::kDim}, {value});
  }
  AddGroups(tpu.host_groups, page);
  AddFindings(tpu.findings, page);
  return std::move(page).Text();
}

}  // namespace

std::string ToText(const Tpu& tpu, const TextStyle& style) {
  return TpuText(tpu, {}, style);
}

std::string ToText(const Snapshot& snapshot, const TextStyle& style) {
  return TpuText(snapshot.tpu, snapshot.latencies, style);
}

std::string TextFrame(const Frame& frame) {
  return ToText(frame.snapshot, frame.style);
}

std::string ToText(const std::vector<MetricTable>& metrics,
                   const TextStyle& style) {
  Page page(style);
  AddMetrics(metrics, page);
  return std::move(page).Text();
}

std::string ToText(const std::vector<Finding>& findings,
                   const TextStyle& style) {
  Page page(style);
  AddFindings(findings, page);
  return std::move(page).Text();
}

std::string ToText(const Comparison& comparison, const TextStyle& style) {
  Page page(style);
  page.Paragraph(
      comparison.groups.size() == 1
          ? "All hosts agree"
          : Format("The hosts fall into {} groups", comparison.groups.size()),
      Ink::kBold);
  AddGroups(comparison.groups, page);
  AddFindings(comparison.findings, page);
  return std::move(page).Text();
}

std::string ToText(const GcsAccess& access, const TextStyle& style) {
  Page page(style);
  page.Field(
      {"Identity", Ink::kDim},
      {access.identity.value_or("an account that the credentials do not name"),
       Ink::kBold});
  std::string source = access.source == "metadata"
                           ? "the metadata server (this VM's own account)"
                           : "the given token";
  if (access.credentials_file)
    source = Format("{} ({})", *access.credentials_file,
                    access.credentials_type.value_or(""));
  page.Field({"From", Ink::kDim}, {source});
  if (access.bucket)
    page.Field({"Bucket", Ink::kDim}, {"gs://" + *access.bucket});
  for (const auto& [label, allowed] :
       {std::pair{"Read", access.read}, {"Write", access.write}}) {
    page.Field({label, Ink::kDim}, !allowed ? Cell{"name a bucket to find out"}
                                   : *allowed ? Cell{"yes", Ink::kGreen}
                                              : Cell{"no", Ink::kRed});
  }
  page.Field({"GCS set-up", Ink::kDim}, {JoinSome(access.gcs_devices, 4)});
  page.Gap();
  AddFindings(access.findings, page);
  return std::move(page).Text();
}

std::string ToShell(const LaunchSettings& settings) {
  std::string lines;
  for (const auto& [name, value] : settings.env)
    lines += Format("export {}={}\n", ShellQuote(name), ShellQuote(value));
  return lines;
}

}  // namespace tpuresolve::inline v1
