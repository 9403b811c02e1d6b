#include "survey/saved_reports.h"

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/findings.h"
#include "base/json.h"
#include "base/limits.h"
#include "base/status.h"
#include "tpuresolve/report.h"
#include "tpuresolve/survey.h"

namespace tpuresolve::inline v1 {

absl::StatusOr<std::vector<Tpu>> ExtractReports(std::string_view text) {
  std::vector<Tpu> reports;
  for (text = Trim(text); !text.empty(); text = Trim(text)) {
    if (!text.starts_with('{')) {
      text = Cut(text, "\n").second;
      continue;
    }
    const size_t length = JsonValueLength(text);
    absl::StatusOr<Tpu> report = TpuFromJson(text.substr(0, length));
    if (absl::IsAborted(report.status())) {
      report =
          Tpu{.findings = {MakeFinding(
                  "report-failed", "Its output " + Message(report.status()),
                  {"tpu-info doctor", "Run it on that host."})}};
    }
    ASSIGN_OR_RETURN(reports.emplace_back(), std::move(report));
    if (reports.size() > kMaxWorkers)
      return Invalid("is past the limit of {} reports", kMaxWorkers);
    text.remove_prefix(length);
  }
  if (reports.empty())
    return Invalid(
        "holds no report in UTF-8 JSON; save one with `tpu-info doctor "
        "--json`");
  return reports;
}

absl::StatusOr<std::vector<HostReport>> ReadReports(System& system,
                                                    const Strings& files) {
  std::vector<HostReport> reports;
  for (const std::string& file : files) {
    const auto text = system.ReadFile(file, {});
    auto found = text.ok() ? ExtractReports(*text) : text.status();
    if (!found.ok()) return About("The file " + file, found.status());
    for (size_t i = 0; i < found->size(); ++i) {
      reports.push_back(
          {found->size() == 1 ? file : Format("{}#{}", file, i + 1),
           std::move((*found)[i])});
    }
  }
  return reports;
}

}  // namespace tpuresolve::inline v1
