#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <utility>

#include "base/format.h"
#include "base/text.h"
#include "report/show.h"
#include "report/topology_words.h"
#include "tpuresolve/catalogue.h"

namespace tpuresolve::inline v1 {

namespace {

Cell FigureCell(std::optional<double> figure, double unit = 1) {
  return {figure ? Format("{:.0f}", *figure / unit) : "-"};
}

void DrawChipFigures(const TypeTable& table, Page& page) {
  Rows rows;
  rows.reserve(table.generations.size());
  for (const GenerationRow& generation : table.generations) {
    const ChipFigures& chip = generation.chip;
    rows.push_back({{generation.name, Ink::kBold},
                    {MemoryText(chip.hbm_bytes)},
                    FigureCell(chip.hbm_bytes_per_second, 1e9),
                    FigureCell(chip.peak_flops.bf16, 1e12),
                    FigureCell(chip.peak_flops.int8, 1e12),
                    FigureCell(chip.peak_flops.fp8, 1e12),
                    FigureCell(chip.ici_links),
                    FigureCell(chip.ici_link_bytes_per_second, 1e9),
                    FigureCell(generation.devices_per_chip),
                    FigureCell(generation.pod_chips)});
  }
  page.Table({"Chip", "Memory", "GB/s", "bf16", "int8", "fp8", "Links",
              "Link GB/s", "Devices", "Pod"},
             std::move(rows));
  page.Paragraph(
      "These are for one chip. bf16, int8 and fp8 are in TFLOP/s; Pod counts "
      "chips.",
      Ink::kDim);
  page.Gap();
}

void DrawTypeRows(const std::vector<const TypeRow*>& types, Page& page) {
  Rows rows;
  rows.reserve(types.size());
  for (const TypeRow* type : types) {
    Strings shapes = type->shapes;
    std::erase(shapes, type->topology);
    shapes.insert(shapes.begin(), type->topology);
    rows.push_back({{type->accelerator_type, Ink::kBold},
                    FigureCell(type->slice.chips),
                    FigureCell(type->slice.hosts),
                    {MemoryText(type->per_slice.hbm_bytes)},
                    {RateText(type->per_slice.peak_flops.bf16, "FLOP/s")},
                    {JoinSome(shapes, 2)}});
  }
  page.Table({"Type", "Chips", "Hosts", "Memory", "bf16", "Shapes"},
             std::move(rows));
}

// With no filter there are hundreds, so only powers of two are named.
void DrawTypeNames(const TypeTable& table, Page& page) {
  for (const GenerationRow& generation : table.generations) {
    Strings names;
    int others = 0;
    for (const TypeRow& type : table.types) {
      if (type.generation != generation.name) continue;
      const int chips = type.slice.chips.value_or(0);
      if ((chips & (chips - 1)) == 0) {
        names.push_back(type.accelerator_type);
      } else {
        ++others;
      }
    }
    if (others > 0) names.push_back(Format("and {} more", others));
    page.Field({generation.name, Ink::kBold},
               {names.empty() ? "its slices are not known yet" : Join(names)},
               8);
  }
}

void DrawTypeTable(const TypeTable& table, Page& page) {
  const TypeFilter& filter = table.filter;
  DrawChipFigures(table, page);
  if (!filter.generation && !filter.chips && !filter.min_hbm_bytes) {
    DrawTypeNames(table, page);
    page.Gap();
    return page.Paragraph(
        "Name a generation, --chips or --min-hbm to compare types side by "
        "side.",
        Ink::kDim);
  }
  if (table.types.empty())
    return page.Paragraph("The slices of this generation are not known yet.");
  constexpr int kMostOfEach = 2;
  std::map<std::string, int> counts;
  std::vector<const TypeRow*> shown;
  for (const TypeRow& type : table.types) {
    if (filter.generation || ++counts[type.generation] <= kMostOfEach)
      shown.push_back(&type);
  }
  DrawTypeRows(shown, page);
  page.Paragraph(
      Format("These are for the whole slice, with its default shape first.{} "
             "`tpu-info topology TYPE` shows what to ask for.",
             shown.size() < table.types.size()
                 ? " Only the two smallest of each generation are shown; name "
                   "one to see the rest."
                 : ""),
      Ink::kDim);
}

}  // namespace

std::string ToText(const TypeTable& table, const TextStyle& style) {
  return AsText(table, style, DrawTypeTable);
}

std::string ToHtml(const TypeTable& table) {
  return AsHtml(table, DrawTypeTable);
}

}  // namespace tpuresolve::inline v1
