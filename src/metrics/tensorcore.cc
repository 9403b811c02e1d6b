#include "metrics/tensorcore.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/status.h"
#include "packages/python_environment.h"

namespace tpuresolve::inline v1 {
namespace {

constexpr const char* kTensorCoreScript = R"(import sys
sys.path[:] = filter(None, sys.path)
try:
    from libtpu.sdk import tpumonitoring as monitoring
except ImportError:
    from libtpu.sdk import monitoring
for percent in monitoring.get_metric("tensorcore_util").data():
    print("percent:", percent)
)";

absl::Status ChildFailure(const absl::StatusOr<CommandResult>& result) {
  if (!result.ok() || result->exit_status == 0) return result.status();
  if (result->exit_status > 128)
    return Error(Code::kInternal, "was ended by signal {}",
                 result->exit_status - 128);
  const auto lines = SplitList(result->errors, "\n");
  return Error(Code::kInternal, "failed: {}",
               lines.empty() ? "no message" : Excerpt(lines.back(), 200));
}

}  // namespace

MetricTable ReadTensorCoreUtilization(const Session& session) {
  MetricTable table{.name = "tensorcore_utilization",
                    .columns = {{"core_id"}, {"value", "%"}}};
  const std::string python = ChooseInterpreter(session);
  const auto result = std::move(session.system
                                    .Run({{{python, "-c", kTensorCoreScript}}},
                                         {session.Timeout(kPythonTimeout)})
                                    .front());
  if (const absl::Status failure = ChildFailure(result); !failure.ok()) {
    table.unavailable = Format("It needs the libtpu package, and {} {}.",
                               python, Message(failure));
    return table;
  }
  for (const std::string_view line : SplitList(result->output, "\n")) {
    const auto [key, value] = Cut(line, ":");
    const std::optional<double> percent = ParseDouble(value);
    if (key == "percent")
      table.rows.push_back({static_cast<int64_t>(table.rows.size()),
                            percent ? MetricValue(*percent) : MetricValue()});
  }
  return table;
}

}  // namespace tpuresolve::inline v1
