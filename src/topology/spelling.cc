#include "topology/spelling.h"

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"

namespace tpuresolve::inline v1 {
namespace {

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

MachineType ParseMachineType(std::string_view text) {
  const std::string lower = Lower(text);
  const auto parts = SplitList(lower, "-");
  if (parts.size() < 3 || !parts[2].ends_with('t')) return {};
  return {GenerationOfMachineFamily(parts[0]),
          ParseInt(Cut(parts[2], "t").first).value_or(0)};
}

absl::StatusOr<Slice> ParseSlice(std::string_view type, std::string_view shape,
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
  return MakeSlice(*parsed.generation, *parsed.shape, chips_per_host);
}

}  // namespace tpuresolve::inline v1
