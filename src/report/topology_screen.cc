#include <algorithm>
#include <cstddef>
#include <functional>
#include <numeric>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/format.h"
#include "report/printable.h"
#include "report/screens.h"
#include "report/summary.h"
#include "tpuresolve/report.h"

namespace tpuresolve::inline v1 {
namespace {

using Block = Strings;  // Lines of one width.

std::string Repeated(std::string_view piece, size_t times) {
  std::string text;
  while (times-- > 0) text += piece;
  return text;
}

std::string Padded(const std::string& text, size_t width) {
  return text + std::string(width - std::min(width, DisplayWidth(text)), ' ');
}

void PlaceBeside(Block& left, const Block& right, std::string_view gap) {
  left.resize(right.size());
  for (size_t i = 0; i < right.size(); ++i)
    left[i] += (left[i].empty() ? "" : std::string(gap)) + right[i];
}

int FirstDeviceOf(const Topology& topology, int x, int y, int z) {
  return topology.devices_per_chip *
         (x + topology.chip_bounds[0] * (y + topology.chip_bounds[1] * z));
}

// A box around the device ids of one host's chips.
Block HostBox(const Topology& topology, int host_x, int host_y, int z) {
  const auto [width, height, depth] = topology.chips_per_host_bounds;
  const size_t digits = std::to_string(*topology.slice.devices - 1).size();
  Block rows;
  for (int y = host_y * height; y < (host_y + 1) * height; ++y) {
    Strings chips;
    for (int x = host_x * width; x < (host_x + 1) * width; ++x) {
      const int id = FirstDeviceOf(topology, x, y, z);
      chips.push_back(Format("{:>{}}", id, digits) +
                      (topology.devices_per_chip == 2
                           ? Format(",{:<{}}", id + 1, digits)
                           : ""));
    }
    rows.push_back(Format(" {} ", Join(chips, "  ")));
  }
  const std::string title = Format(
      "host {}", DeviceAt(topology, FirstDeviceOf(topology, host_x * width,
                                                  host_y * height, z))
                     .host);
  const size_t inner = std::max(
      rows.front().size(), Format("host {}", *topology.slice.hosts - 1).size());
  for (std::string& row : rows) row = "│" + Padded(row, inner) + "│";
  rows.insert(rows.begin(),
              "┌" + title + Repeated("─", inner - title.size()) + "┐");
  rows.push_back("└" + Repeated("─", inner) + "┘");
  return rows;
}

Block LayerOfBoxes(const Topology& topology, int z) {
  Block layer;
  for (int y = 0; y < topology.host_bounds[1]; ++y) {
    Block row;
    for (int x = 0; x < topology.host_bounds[0]; ++x)
      PlaceBeside(row, HostBox(topology, x, y, z), "");
    layer.insert(layer.end(), row.begin(), row.end());
  }
  return layer;
}

// Indices up to `count`, with -1 for the stretch that is left out.
std::vector<int> Abridged(int count, int most) {
  std::vector<int> shown(static_cast<size_t>(std::min(count, most)));
  std::iota(shown.begin(), shown.end(), 0);
  if (count > most) {
    shown[shown.size() - 2] = -1;
    shown.back() = count - 1;
  }
  return shown;
}

Block LayerOfHostNumbers(const Topology& topology, int z, size_t page_width) {
  const auto [width, height, depth] = topology.host_bounds;
  const size_t cell = std::to_string(*topology.slice.hosts - 1).size() + 1;
  Block layer;
  for (const int y : Abridged(height, 12)) {
    std::string& line = layer.emplace_back();
    for (const int x : Abridged(width, static_cast<int>(page_width / cell))) {
      line += Format(
          "{:>{}}",
          x < 0 || y < 0 ? "." : std::to_string(x + width * (y + height * z)),
          cell);
    }
  }
  return layer;
}

void AddLayers(const Topology& topology, const std::vector<int>& depths,
               const std::function<Block(int)>& draw, Page& page) {
  constexpr std::string_view kGap = "   ";
  Block row;
  const auto flush = [&] {
    for (const std::string& line : std::exchange(row, {})) page.Line(line);
    page.Gap();
  };
  for (const int z : depths) {
    Block layer = draw(std::max(z, 0));
    const std::string title = z < 0 ? "..." : Format("z={}", z);
    const size_t width =
        z < 0 ? title.size()
              : std::max(DisplayWidth(layer.front()), title.size());
    for (std::string& line : layer) line = Padded(z < 0 ? "" : line, width);
    if (topology.chip_bounds[2] > 1)
      layer.insert(layer.begin(), Padded(title, width));
    if (!row.empty() &&
        DisplayWidth(row.front()) + kGap.size() + width > page.width())
      flush();
    PlaceBeside(row, layer, kGap);
  }
  flush();
}

}  // namespace

void Draw(const Topology& topology, Page& page) {
  constexpr int kMostBoxes = 32;

  page.Paragraph(Headline(topology), Ink::kBold);
  const std::string axes = WrappingAxes(topology);
  page.Paragraph(axes.empty() ? "A mesh, with no wrap-around links"
                              : "Wraps around on " + axes,
                 Ink::kDim);
  page.Gap();
  const int depth = topology.chip_bounds[2];
  const bool boxes =
      topology.slice.hosts <= kMostBoxes &&
      DisplayWidth(LayerOfBoxes(topology, 0).front()) <= page.width();
  if (boxes) {
    AddLayers(
        topology, Abridged(depth, depth),
        [&](int z) { return LayerOfBoxes(topology, z); }, page);
  } else {
    AddLayers(
        topology, Abridged(depth, 4),
        [&](int z) { return LayerOfHostNumbers(topology, z, page.width()); },
        page);
  }
  page.Paragraph(
      Format(
          "{}; x runs across and y down.{}",
          boxes ? "The numbers are device ids"
                : "Each number is a host of 2x2 chips",
          topology.slice.hosts > 1
              ? " Which worker is which host is decided when the slice starts."
              : ""),
      Ink::kDim);
}

}  // namespace tpuresolve::inline v1
