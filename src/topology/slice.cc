#include "topology/slice.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"

namespace tpuresolve::inline v1 {
namespace {

constexpr int kCubeSide = 4;
constexpr int kCubeChips = kCubeSide * kCubeSide * kCubeSide;

bool IsPowerOfTwo(int number) {
  return number > 0 && (number & (number - 1)) == 0;
}

// Whole 4x4x4 cubes, as close to one big cube as they go.
Extent MostCompactCuboid(int cubes) {
  Extent best = {1, 1, cubes};
  for (int a = 1; a * a * a <= cubes; ++a) {
    for (int b = a; a * b * b <= cubes; ++b) {
      const int c = cubes / (a * b);
      if (a * b * c == cubes && a + b + c < best[0] + best[1] + best[2])
        best = {a, b, c};
    }
  }
  return {best[0] * kCubeSide, best[1] * kCubeSide, best[2] * kCubeSide};
}

bool IsWholeCubes(const Extent& shape) {
  return std::ranges::all_of(shape,
                             [](int side) { return side % kCubeSide == 0; });
}

}  // namespace

bool SizeExists(const Generation& generation, int chips) {
  if (generation.dimensions == 0) return false;
  if (chips == 1) return generation.has_one_chip_vm;
  if (generation.dimensions == 2 && chips == 8)
    return generation.has_eight_chip_vm;
  if (generation.dimensions == 3 && chips >= kCubeChips)
    return chips % kCubeChips == 0;
  return chips >= kPodChipsPerHost && IsPowerOfTwo(chips);
}

absl::Status NoSuchSize(const Generation& generation, int chips) {
  if (generation.dimensions == 0)
    return Invalid("the slice shapes of {} are not known yet", generation.name);
  int below = chips;
  while (below > 0 && !SizeExists(generation, below)) --below;
  int above = chips + 1;
  while (!SizeExists(generation, above)) ++above;
  return Invalid(
      "there is no {} slice of that size; the nearest {}{}", generation.name,
      below == 0 ? "is " : Format("are {} and ", TypeName(generation, below)),
      TypeName(generation, above));
}

std::string ShapeText(const Generation& generation, const Extent& shape) {
  if (generation.dimensions == 2 && shape[2] == 1)
    return Format("{}x{}", shape[0], shape[1]);
  return Format("{}x{}x{}", shape[0], shape[1], shape[2]);
}

static absl::Status CheckShape(const Generation& generation,
                               const Extent& shape) {
  const int chips = Volume(shape);
  ASSIGN_OR_RETURN(const Extent usual, DefaultShape(generation, chips));
  std::string_view rule;
  if (generation.dimensions == 2 && shape[2] != 1) {
    rule = "its slices are flat";
  } else if (chips > 1 && (shape[0] % 2 != 0 || shape[1] % 2 != 0)) {
    rule = "the first two sides are even";
  } else if (generation.dimensions == 3 && chips >= kCubeChips &&
             !IsWholeCubes(shape)) {
    rule = "from 64 chips, every side is a multiple of 4";
  }
  if (rule.empty()) return absl::OkStatus();
  return Invalid("{} is not a {} shape: {} (try {})",
                 ShapeText(generation, shape), generation.name, rule,
                 ShapeText(generation, usual));
}

std::string TypeName(const Generation& generation, int chips) {
  return Format("{}-{}", Cut(generation.type_prefixes, ",").first,
                chips * generation.cores_per_chip);
}

std::optional<Extent> GridOfChips(int chips, const Generation* generation) {
  if (!IsPowerOfTwo(chips) || chips > 8) return std::nullopt;
  if (generation != nullptr && generation->four_chip_grid[1] == 1)
    return Extent{chips, 1, 1};
  const int width = chips < 4 ? 1 : 2;
  return Extent{width, chips / width, 1};
}

absl::StatusOr<Extent> DefaultShape(const Generation& generation, int chips) {
  if (!SizeExists(generation, chips)) return NoSuchSize(generation, chips);
  if (generation.dimensions == 3 && chips >= kCubeChips)
    return MostCompactCuboid(chips / kCubeChips);
  if (generation.dimensions == 3 && chips > kPodChipsPerHost) {
    const int depth = std::min(chips / kPodChipsPerHost, kCubeSide);
    return Extent{2, chips / (2 * depth), depth};
  }
  int width = 1;  // A square, or twice as long as it is wide.
  while (4 * width * width <= chips) width *= 2;
  return Extent{width, chips / width, 1};
}

absl::StatusOr<Slice> MakeSlice(const Generation& generation,
                                const Extent& shape, int chips_per_host) {
  RETURN_IF_ERROR(CheckShape(generation, shape));
  const int chips = Volume(shape);
  const bool one_vm =
      chips == 1 || (chips == 8 && generation.has_eight_chip_vm &&
                     chips_per_host != kPodChipsPerHost);
  Slice slice{&generation, shape, one_vm ? shape : Extent{2, 2, 1}};
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    slice.wrap[axis] = generation.dimensions == 3
                           ? IsWholeCubes(shape)
                           : shape[axis] == generation.wrapping_side;
  }
  return slice;
}

Extent Slice::HostBounds() const {
  return {shape[0] / host_shape[0], shape[1] / host_shape[1],
          shape[2] / host_shape[2]};
}

std::string Slice::Type() const { return TypeName(*generation, Chips()); }
std::string Slice::ShapeName() const { return ShapeText(*generation, shape); }

HostCounts CountsOfHost(const Generation& generation, int chips) {
  return {chips, chips * generation.cores_per_chip,
          chips * generation.devices_per_chip};
}

SliceCounts CountsOf(const Slice& slice) {
  return {slice.Hosts(), slice.Chips(),
          slice.Chips() * slice.generation->cores_per_chip, slice.Devices()};
}

Topology ToTopology(const Slice& slice) {
  const Generation& generation = *slice.generation;
  return {.generation = std::string(generation.name),
          .accelerator_type = slice.Type(),
          .topology = slice.ShapeName(),
          .chip_bounds = slice.shape,
          .chips_per_host_bounds = slice.host_shape,
          .host_bounds = slice.HostBounds(),
          .wrap = slice.wrap,
          .devices_per_chip = generation.devices_per_chip,
          .host = CountsOfHost(generation, slice.ChipsPerHost()),
          .slice = CountsOf(slice)};
}

absl::StatusOr<Slice> SliceOf(const Topology& topology) {
  const Generation* generation = GenerationNamed(topology.generation);
  if (generation == nullptr)
    return Invalid("\"{}\" is not a TPU generation",
                   Excerpt(topology.generation));
  // Through the parser, for its limits.
  ASSIGN_OR_RETURN(const Extent shape,
                   ParseExtent(BoundsText(topology.chip_bounds)));
  ASSIGN_OR_RETURN(Slice slice, MakeSlice(*generation, shape,
                                          topology.host.chips.value_or(0)));
  slice.wrap = topology.wrap;
  return slice;
}

}  // namespace tpuresolve::inline v1
