#include <string>
#include <string_view>

#include "absl/strings/str_replace.h"
#include "base/format.h"
#include "base/text.h"
#include "report/printable.h"
#include "report/summary.h"
#include "resolver/host_report.h"
#include "tpuresolve/report.h"

namespace tpuresolve::inline v1 {
namespace {

// A dollar sign would start a formula in a notebook.
std::string EscapeHtml(std::string_view text) {
  return absl::StrReplaceAll(Printable(text), {{"&", "&amp;"},
                                               {"<", "&lt;"},
                                               {">", "&gt;"},
                                               {"\"", "&quot;"},
                                               {"'", "&#39;"},
                                               {"$", "<span>$</span>"}});
}

std::string HtmlRow(std::string_view label, std::string_view value) {
  return Format(
      R"(<tr><th style="text-align:left">{}</th><td style="text-align:left">{}</td></tr>)",
      EscapeHtml(label), EscapeHtml(value));
}

}  // namespace

std::string ToHtml(const Tpu& tpu) {
  std::string rows;
  if (const std::string place = Whereabouts(tpu); !place.empty())
    rows += HtmlRow("Where", place);
  if (tpu.architecture != Architecture::kNone) {
    for (const auto& [label, value] : AddressingFacts(tpu))
      rows += HtmlRow(label, value);
  }
  for (const Chip& chip : tpu.chips)
    rows +=
        HtmlRow("Chip " + chip.pci_address,
                Format("{} {}", Join(chip.nodes, " "), ChipStatus(tpu, chip)));
  for (const DeviceUsage& device : tpu.usage) {
    Strings parts;
    if (device.hbm_used_bytes && device.hbm_total_bytes) {
      parts.push_back(Format(
          "{} / {}", Gibibytes(static_cast<double>(*device.hbm_used_bytes)),
          Gibibytes(static_cast<double>(*device.hbm_total_bytes))));
    }
    if (device.duty_cycle_percent)
      parts.push_back(Format("duty cycle {:.2f}%", *device.duty_cycle_percent));
    rows += HtmlRow(Format("Device {}", device.device_id), Join(parts));
  }
  for (const Finding& finding : tpu.findings) {
    rows +=
        HtmlRow(Format("{}: {}", Name(finding.severity), finding.code),
                finding.message + (finding.fix ? " Fix: " + *finding.fix : ""));
  }
  const std::optional<Slice> slice = HostOf(tpu).slice;
  return Format("<div><p><b>{}{}</b></p><table>{}</table>{}</div>",
                tpu.simulated ? "Simulated " : "", EscapeHtml(Headline(tpu)),
                rows, slice ? ToSvg(ToTopology(*slice)) : "");
}

}  // namespace tpuresolve::inline v1
