#include "report/mesh_screen.h"

#include <algorithm>
#include <utility>

#include "base/format.h"
#include "base/text.h"
#include "report/show.h"
#include "report/topology_words.h"

namespace tpuresolve::inline v1 {

namespace {

std::string BoundText(std::optional<double> seconds) {
  if (!seconds) return "unknown";
  if (*seconds >= 1) return Format("{:.2f} s", *seconds);
  return *seconds >= 1e-3 ? Format("{:.4g} ms", *seconds * 1e3)
                          : Format("{:.4g} us", *seconds * 1e6);
}

void DrawMeshAxes(const MeshPlan& plan, Page& page) {
  Strings headers = {"Axis", "Size", "Lies on", "Longest step", "Rings a link"};
  if (plan.bytes) headers.emplace_back("All-reduce");
  Rows rows;
  rows.reserve(plan.axes.size());
  for (const MeshAxis& axis : plan.axes) {
    Strings places = axis.physical_axes;
    if (axis.crosses_slices) places.insert(places.begin(), "slices");
    rows.push_back({{axis.name},
                    {std::to_string(axis.size)},
                    {places.empty() ? "-" : Join(places)},
                    {Count(axis.longest_step, "hop"),
                     axis.longest_step <= 1 ? Ink::kGreen : Ink::kYellow},
                    {std::to_string(axis.rings_per_link)},
                    {BoundText(axis.all_reduce_seconds)}});
  }
  page.Table(headers, std::move(rows));
}

// One ring of the last axis to a line.
void DrawMeshIds(const MeshPlan& plan, Page& page) {
  constexpr size_t kMostRows = 16;
  constexpr size_t kMostInRow = 32;
  const std::vector<int>& ids = plan.device_ids;
  const auto length = static_cast<size_t>(plan.axes.back().size);
  const size_t rows = ids.size() / length;
  const size_t digits = std::to_string(std::ranges::max(ids)).size();
  page.Paragraph(Format("Device ids, with one ring of {} to a row:",
                        plan.axes.back().name),
                 Ink::kDim);
  for (size_t row = 0; row < std::min(rows, kMostRows); ++row) {
    std::string line;
    for (size_t i = 0; i < std::min(length, kMostInRow); ++i)
      line += Format("{:>{}} ", ids[row * length + i], digits);
    page.Paragraph(line + (length > kMostInRow ? "..." : ""), Ink::kPlain, 2);
  }
  if (rows > kMostRows || length > kMostInRow)
    page.Paragraph(Format("The JSON has all {} ids.", ids.size()), Ink::kDim);
}

}  // namespace

std::string MeshHeadline(const MeshPlan& plan) {
  return Format(
      "A mesh of {} on {}{} ({}{})",
      Count(std::ssize(plan.device_ids), "device"),
      plan.num_slices > 1 ? Format("{} slices of ", plan.num_slices) : "",
      plan.accelerator_type.value_or(plan.generation), plan.topology,
      plan.twisted ? ", twisted" : "");
}

void Draw(const MeshPlan& plan, Page& page) {
  page.Paragraph(MeshHeadline(plan), Ink::kBold);
  if (!plan.offered)
    page.Paragraph("Not offered: no pod holds this shape.", Ink::kYellow);
  page.Gap();
  DrawMeshAxes(plan, page);
  if (plan.bytes)
    page.Paragraph(Format("The times are lower bounds for {} on each device, "
                          "and not measurements.",
                          MemoryText(plan.bytes)),
                   Ink::kDim);
  page.Gap();
  DrawMeshIds(plan, page);
  page.Gap();
  page.Picture([&] { return ToSvg(plan); });
}

std::string ToText(const MeshPlan& plan, const TextStyle& style) {
  return AsText(plan, style, Draw);
}

std::string ToHtml(const MeshPlan& plan) { return AsHtml(plan, Draw); }

}  // namespace tpuresolve::inline v1
