#include "report/formats.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "base/status.h"

namespace tpuresolve::inline v1 {
namespace {

struct FormatRow {
  std::string_view name;
  Renderer render;
};

#define TPURESOLVE_ROW(name, render) FormatRow{name, render},
constexpr std::array kFormats = {TPURESOLVE_FORMATS(TPURESOLVE_ROW)};
#undef TPURESOLVE_ROW

}  // namespace

Strings FormatNames() {
  Strings names;
  for (const FormatRow& row : kFormats) names.emplace_back(row.name);
  return names;
}

absl::StatusOr<Renderer> ParseFormat(std::string_view name) {
  const auto* row =
      std::ranges::find(kFormats, Lower(Trim(name)), &FormatRow::name);
  if (row != kFormats.end()) return row->render;
  return Invalid("\"{}\" is not one of {}", Excerpt(name), Join(FormatNames()));
}

}  // namespace tpuresolve::inline v1
