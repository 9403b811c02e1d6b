#include "cli/launch_flags.h"

#include <algorithm>
#include <string_view>
#include <vector>

#include "base/address.h"

namespace tpuresolve::inline v1 {
namespace {

absl::StatusOr<std::vector<int>> ParseChips(std::string_view text) {
  std::vector<int> chips;
  for (const std::string_view chip : SplitList(text, ", "))
    chips.push_back(ParseInt(chip).value_or(-1));
  if (!chips.empty() && std::ranges::min(chips) >= 0) return chips;
  return Invalid("\"{}\" is not a comma list of chip numbers, such as 0,1",
                 Excerpt(text));
}

}  // namespace

void DeclareLaunchFlags(CLI::App& app, LaunchOptions& launch) {
  AddParsed(app, "--for", "ENGINE", launch.engine, ParseEngine,
            Join(EngineNames()));
  CLI::Option* chips =
      AddParsed(app, "--chips", "LIST", launch.chips, ParseChips,
                "Only these chips, as `tpu-info` numbers them: 0,1");
  AddFlag(app, "--this-host", launch.this_host,
          "Use only this host, without the rest of its slice")
      ->excludes(chips);
  AddParsed(app, "--port", "PORT", launch.port, ParsePort,
            "Where the job's processes meet (default 8482)");
}

}  // namespace tpuresolve::inline v1
