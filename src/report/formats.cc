#include "report/formats.h"

#include <algorithm>
#include <array>

#include "base/status.h"
#include "tpuresolve/export.h"

namespace tpuresolve::inline v1 {

namespace {

#define TPURESOLVE_ROW(name, render, takes_fields) \
  OutputFormat{name, render, takes_fields},
constexpr std::array kFormats = {TPURESOLVE_FORMATS(TPURESOLVE_ROW)};
#undef TPURESOLVE_ROW

}  // namespace

MetricTable Frame::Devices() const {
  return Query(snapshot.tpu, fields).value_or(MetricTable());
}

absl::StatusOr<const OutputFormat*> ParseFormat(std::string_view name) {
  const auto words = SplitList(name);
  Strings parts(words.begin(), words.end());
  // nvidia-smi's users type it, and our cells never have units.
  std::erase(parts, "nounits");
  const auto* format =
      std::ranges::find(kFormats, Lower(Join(parts, ",")), &OutputFormat::name);
  if (format != kFormats.end()) return format;
  Strings names;
  for (const OutputFormat& each : kFormats) names.emplace_back(each.name);
  return Invalid("\"{}\" is not one of {}", Excerpt(name), Join(names, " | "));
}

}  // namespace tpuresolve::inline v1
