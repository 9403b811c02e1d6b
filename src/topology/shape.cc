#include "topology/shape.h"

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

absl::Status TooManyChips(std::string_view text) {
  return Invalid("\"{}\" is past the limit of {} chips", Excerpt(text),
                 kMaxChips);
}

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

bool IsWholeCubes(const Extent& shape) {
  return std::ranges::all_of(shape,
                             [](int side) { return side % kCubeSide == 0; });
}

absl::Status CheckShape(const Generation& generation, const Extent& shape) {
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

// "v5p-8" gives {"v5p", "8"}. Ray's labels start with "TPU-".
std::pair<std::string_view, std::string_view> SplitType(std::string_view text) {
  text = Trim(text);
  if (Lower(text).starts_with("tpu-")) text.remove_prefix(4);
  return Cut(text, "-");
}

}  // namespace

const Generation* GenerationOfType(std::string_view text) {
  return GenerationNamed(SplitType(text).first);
}

absl::StatusOr<AcceleratorType> ParseAcceleratorType(std::string_view text) {
  AcceleratorType type{.generation = GenerationOfType(text)};
  const std::string_view size = Trim(SplitType(text).second);
  const bool is_count = !size.empty() && size.find_first_not_of("0123456789") ==
                                             std::string_view::npos;
  const bool is_shape = Contains(Lower(size), "x") || Contains(size, "×");
  if (type.generation == nullptr || (!is_count && !is_shape)) {
    return Invalid(
        "\"{}\" is not an accelerator type such as v3-8, v4-32, v5litepod-16, "
        "v5p-128, v6e-8 or tpu7x-8",
        Excerpt(text));
  }
  const int cores = type.generation->cores_per_chip;
  bool whole_chips = true;
  if (is_count) {
    const std::optional<int> count = ParseInt(size);
    if (!count || *count / cores > kMaxChips) return TooManyChips(text);
    type.chips = *count / cores;
    whole_chips = *count % cores == 0;
  } else {
    ASSIGN_OR_RETURN(type.shape, ParseExtent(size));
    type.chips = Volume(*type.shape);
  }
  if (!whole_chips || !SizeExists(*type.generation, type.chips)) {
    return About(Format("\"{}\" is not an accelerator type:", Excerpt(text)),
                 NoSuchSize(*type.generation, type.chips));
  }
  return type;
}

std::string TypeName(const Generation& generation, int chips) {
  return Format("{}-{}", Cut(generation.type_prefixes, ",").first,
                chips * generation.cores_per_chip);
}

absl::StatusOr<Extent> ParseExtent(std::string_view text) {
  std::string plain(text);
  for (size_t at = 0; (at = plain.find("×", at)) != std::string::npos;)
    plain.replace(at, std::string_view("×").size(), "x");
  const auto sides = SplitList(plain, "xX,");
  const bool has_core_axis = sides.size() == 4 && Contains(text, ",");
  Extent extent = {1, 1, 1};
  int64_t volume = 1;
  bool valid = sides.size() == 2 || sides.size() == 3 || has_core_axis;
  for (size_t axis = 0; valid && axis < std::min(sides.size(), extent.size());
       ++axis) {
    const int64_t side = ParseInt64(sides[axis]).value_or(0);
    if (side > kMaxChips || (volume *= side) > kMaxChips)
      return TooManyChips(text);
    extent[axis] = static_cast<int>(side);
    valid = side > 0;
  }
  if (!valid)
    return Invalid("\"{}\" is not a shape such as 4x4, 4x4x8 or 2,2,1",
                   Excerpt(text));
  return extent;
}

std::string BoundsText(const Extent& extent) {
  return Format("{},{},{}", extent[0], extent[1], extent[2]);
}

int Volume(const Extent& extent) { return extent[0] * extent[1] * extent[2]; }

std::optional<Extent> GridOfChips(int chips) {
  if (!IsPowerOfTwo(chips) || chips > 8) return std::nullopt;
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

absl::StatusOr<Topology> MakeTopology(const Generation& generation,
                                      const Extent& shape, int chips_per_host) {
  RETURN_IF_ERROR(CheckShape(generation, shape));
  const int chips = Volume(shape);
  const bool one_vm =
      chips == 1 || (chips == 8 && generation.has_eight_chip_vm &&
                     chips_per_host != kPodChipsPerHost);
  Topology topology{.generation = std::string(generation.name),
                    .accelerator_type = TypeName(generation, chips),
                    .topology = ShapeText(generation, shape),
                    .chip_bounds = shape,
                    .chips_per_host_bounds = one_vm ? shape : Extent{2, 2, 1},
                    .devices_per_chip = generation.devices_per_chip};
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    topology.host_bounds[axis] =
        shape[axis] / topology.chips_per_host_bounds[axis];
    topology.wrap[axis] = generation.dimensions == 3
                              ? IsWholeCubes(shape)
                              : shape[axis] == generation.wrapping_side;
  }
  const int per_host = Volume(topology.chips_per_host_bounds);
  topology.host = {per_host, per_host * generation.cores_per_chip,
                   per_host * generation.devices_per_chip};
  topology.slice = {chips / per_host, chips, chips * generation.cores_per_chip,
                    chips * generation.devices_per_chip};
  return topology;
}

void ApplyTopology(const Topology& topology, Tpu& tpu) {
  tpu.generation = topology.generation;
  tpu.accelerator_type = topology.accelerator_type;
  tpu.topology = topology.topology;
  tpu.wrap = topology.wrap;
  tpu.slice = topology.slice;
}

absl::StatusOr<Topology> DescribeTopology(std::string_view type,
                                          std::string_view shape,
                                          int chips_per_host) {
  ASSIGN_OR_RETURN(AcceleratorType parsed, ParseAcceleratorType(type));
  if (!Trim(shape).empty()) {
    ASSIGN_OR_RETURN(parsed.shape, ParseExtent(shape));
  } else if (!parsed.shape) {
    ASSIGN_OR_RETURN(parsed.shape,
                     DefaultShape(*parsed.generation, parsed.chips));
  }
  if (Volume(*parsed.shape) != parsed.chips) {
    return Invalid("{} has {}, but the topology {} has {}",
                   TypeName(*parsed.generation, parsed.chips),
                   Count(parsed.chips, "chip"), Excerpt(shape),
                   Volume(*parsed.shape));
  }
  return MakeTopology(*parsed.generation, *parsed.shape, chips_per_host);
}

absl::StatusOr<Topology> DescribeTopology(const Tpu& tpu) {
  if (!tpu.accelerator_type || !tpu.topology) {
    return Error(Code::kFailedPrecondition,
                 "{}; name a type, as in `tpu-info topology v5p-128`",
                 tpu.architecture == Architecture::kNone
                     ? "There is no TPU here"
                     : "The shape of this slice is not known");
  }
  ASSIGN_OR_RETURN(
      Topology topology,
      DescribeTopology(*tpu.accelerator_type, *tpu.topology,
                       tpu.slice.hosts > 1 ? kPodChipsPerHost : 0));
  topology.wrap = tpu.wrap.value_or(topology.wrap);
  return topology;
}

}  // namespace tpuresolve::inline v1
