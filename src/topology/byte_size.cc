#include "topology/byte_size.h"

#include <cmath>
#include <string>

#include "base/status.h"
#include "base/text.h"

namespace tpuresolve::inline v1 {

absl::StatusOr<int64_t> ParseByteSize(std::string_view text) {
  constexpr double kLargest = 1e18;
  const std::string lower = Lower(Trim(text));
  std::string_view number = lower;
  if (number.ends_with('b')) number.remove_suffix(1);
  const bool binary = number.ends_with('i');
  if (binary) number.remove_suffix(1);
  const size_t power =
      number.empty() ? 0 : std::string_view("kmgtp").find(number.back()) + 1;
  if (power > 0) number.remove_suffix(1);
  const double bytes = ParseDouble(Trim(number)).value_or(0) *
                       std::pow(binary ? 1024.0 : 1000.0, power);
  if (bytes >= 1 && bytes <= kLargest && (power > 0 || !binary))
    return std::llround(bytes);
  return Invalid("\"{}\" is not a size such as 64MiB, 140GB or 1.5TiB",
                 Excerpt(text));
}

}  // namespace tpuresolve::inline v1
