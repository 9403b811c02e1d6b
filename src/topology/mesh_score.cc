#include "topology/mesh_score.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <set>

namespace tpuresolve::inline v1 {

namespace {

constexpr double kSecondsPerHop = 1e-6;

struct Seat {
  int slice = 0;
  Extent chip{};
  int core = 0;
};

Seat SeatOf(const DeviceGrid& grid, int id) {
  const int slice = grid.SliceIndexOf(id);
  const int in_slice = id - slice * grid.Devices();
  return {slice, grid.fabric.ChipAt(in_slice / grid.cores),
          in_slice % grid.cores};
}

// Calls `visit(from, to)` for each step that stays in its slice.
template <typename Visit>
void ForEachStep(const DeviceGrid& grid, const std::vector<int>& ring,
                 const Visit& visit) {
  Seat from = SeatOf(grid, ring.back());
  for (const int id : ring) {
    const Seat to = SeatOf(grid, id);
    if (from.slice == to.slice) visit(from, to);
    from = to;
  }
}

// Counts the rings on each link. A step goes along x, then y, then z.
class LinkLoads {
 public:
  LinkLoads(const DeviceGrid& grid, int slices)
      : grid_(grid),
        links_(static_cast<size_t>(slices) *
               static_cast<size_t>(Volume(grid.fabric.shape))) {}

  void StartRing() { ++rings_; }

  // Returns its hops.
  int AddStep(const Seat& from, const Seat& to) {
    const Fabric& fabric = grid_.fabric;
    const int first_chip = from.slice * Volume(fabric.shape);
    Extent at = from.chip;
    const Extent route = fabric.Route(at, to.chip);
    int hops = 0;
    for (size_t axis = 0; axis < route.size(); ++axis) {
      const bool up = route[axis] > 0;
      for (int hop = 0; hop < std::abs(route[axis]); ++hop) {
        const Extent next = *fabric.Next(at, axis, up ? 1 : -1);
        const int lower_end = first_chip + fabric.IndexOf(up ? at : next);
        Load& load = links_[static_cast<size_t>(lower_end)][axis];
        if (load.last_ring != rings_) load = {load.rings + 1, rings_};
        most_ = std::max(most_, load.rings);
        at = next;
        ++hops;
      }
    }
    return hops;
  }

  int most() const { return most_; }

 private:
  struct Load {
    int rings = 0;
    int last_ring = 0;
  };

  const DeviceGrid& grid_;
  std::vector<std::array<Load, 3>> links_;
  int rings_ = 0;
  int most_ = 0;
};

// A reduce-scatter and then an all-gather: in each, every one of `parties`
// takes in all of the array but its own part.
double ExchangeSeconds(double bytes, size_t parties, double bytes_per_second) {
  return 2 * bytes * (1 - 1 / static_cast<double>(parties)) / bytes_per_second;
}

// A chip at the edge has one link for each physical axis that the chips spread
// along, or two where they go around it.
double SecondsInSlice(const Fabric& fabric, const std::set<Extent>& chips,
                      double bytes, double link_speed) {
  int links = 0;
  for (size_t axis = 0; axis < fabric.shape.size(); ++axis) {
    const auto [low, high] = std::ranges::minmax(
        chips, {}, [axis](const Extent& chip) { return chip[axis]; });
    const int span = high[axis] - low[axis];
    if (span > 0)
      links += fabric.Wraps(axis) && 2 * span >= fabric.shape[axis] ? 2 : 1;
  }
  int hops = 0;
  for (const Extent& chip : chips)
    hops = std::max(hops, fabric.Hops(*chips.begin(), chip));
  return std::max(ExchangeSeconds(bytes, chips.size(), links * link_speed),
                  2 * hops * kSecondsPerHop);
}

std::optional<double> AllReduceSeconds(const DeviceGrid& grid,
                                       const std::vector<int>& ring,
                                       double bytes) {
  const ChipFigures& figures = grid.generation->chip;
  std::map<int, std::set<Extent>> by_slice;
  for (const int id : ring)
    by_slice[grid.SliceIndexOf(id)].insert(grid.ChipOf(id));
  double seconds = 0;
  for (const auto& [slice, chips] : by_slice) {
    if (chips.size() > 1) {
      if (!figures.ici_link_bytes_per_second) return std::nullopt;
      seconds =
          std::max(seconds, SecondsInSlice(grid.fabric, chips, bytes,
                                           *figures.ici_link_bytes_per_second));
    }
    if (by_slice.size() > 1) {
      if (!figures.dcn_bytes_per_second) return std::nullopt;
      seconds =
          std::max(seconds, ExchangeSeconds(bytes, by_slice.size(),
                                            static_cast<double>(chips.size()) *
                                                *figures.dcn_bytes_per_second));
    }
  }
  return seconds;
}

}  // namespace

std::vector<int> LongestSteps(const DeviceGrid& grid,
                              const std::vector<int>& sizes,
                              const std::vector<int>& ids) {
  std::vector<int> steps(sizes.size());
  for (size_t axis = 0; axis < sizes.size(); ++axis) {
    ForEachRing(sizes, axis, ids, [&](const std::vector<int>& ring) {
      ForEachStep(grid, ring, [&](const Seat& from, const Seat& to) {
        steps[axis] =
            std::max(steps[axis], grid.fabric.Hops(from.chip, to.chip));
      });
    });
  }
  return steps;
}

MeshAxis MeasureAxis(const DeviceGrid& grid, const std::vector<int>& sizes,
                     size_t axis, const std::vector<int>& ids,
                     std::optional<int64_t> bytes) {
  constexpr std::array kNames = {"x", "y", "z", "core"};
  MeshAxis measured{.size = sizes[axis]};
  if (bytes) measured.all_reduce_seconds = 0;
  if (measured.size == 1) return measured;
  LinkLoads loads(grid, grid.SliceIndexOf(std::ranges::max(ids)) + 1);
  std::array<bool, kNames.size()> used{};
  ForEachRing(sizes, axis, ids, [&](const std::vector<int>& ring) {
    loads.StartRing();
    int steps = 0;
    ForEachStep(grid, ring, [&](const Seat& from, const Seat& to) {
      ++steps;
      measured.longest_step =
          std::max(measured.longest_step, loads.AddStep(from, to));
      for (size_t i = 0; i < kCoreAxis; ++i)
        used[i] = used[i] || from.chip[i] != to.chip[i];
      used[kCoreAxis] = used[kCoreAxis] || from.core != to.core;
    });
    if (steps < measured.size) measured.crosses_slices = true;
    if (std::optional<double>& slowest = measured.all_reduce_seconds;
        slowest && bytes) {
      const auto seconds =
          AllReduceSeconds(grid, ring, static_cast<double>(*bytes));
      if (!seconds || *seconds > *slowest) slowest = seconds;
    }
  });
  measured.rings_per_link = loads.most();
  for (size_t i = 0; i < used.size(); ++i) {
    if (used[i]) measured.physical_axes.emplace_back(kNames[i]);
  }
  return measured;
}

}  // namespace tpuresolve::inline v1
