#include "base/findings.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace tpuresolve::inline v1 {
namespace {

// A code that is in neither list is an error.
constexpr auto kWarningCodes = std::to_array<std::string_view>(
    {"framework-conflict", "gcs-credentials-unsupported",
     "gcs-permission-missing", "gcs-scope-read-only", "hugepages-off",
     "lock-inaccessible", "log-dir-unwritable", "maintenance", "memlock-low",
     "metadata-unavailable", "remote-tpu-vm", "worker-differs"});
constexpr auto kInfoCodes = std::to_array<std::string_view>(
    {"holders-hidden", "metrics-unavailable", "multi-host", "packages-unknown",
     "reports-missing", "unknown-chip", "workers-up"});

Severity SeverityOf(std::string_view code) {
  if (std::ranges::count(kInfoCodes, code) > 0) return Severity::kInfo;
  if (std::ranges::count(kWarningCodes, code) > 0) return Severity::kWarning;
  return Severity::kError;
}

}  // namespace

std::string_view Name(Architecture architecture) {
  return kArchitectureNames[static_cast<size_t>(architecture)];
}

std::string_view Name(Severity severity) {
  return kSeverityNames[static_cast<size_t>(severity)];
}

Finding MakeFinding(std::string_view code, std::string message,
                    std::optional<std::string> fix) {
  return {std::string(code), SeverityOf(code), std::move(message),
          std::move(fix)};
}

void AddFinding(Findings& findings, std::string_view code, std::string message,
                std::optional<std::string> fix) {
  Finding finding = MakeFinding(code, std::move(message), std::move(fix));
  if (std::ranges::count(findings, finding) == 0)
    findings.push_back(std::move(finding));
}

bool HasFinding(const Findings& findings, std::string_view code) {
  return std::ranges::count(findings, code, &Finding::code) > 0;
}

bool HasError(const Findings& findings) {
  return std::ranges::count(findings, Severity::kError, &Finding::severity) > 0;
}

void SortFindings(Findings& findings) {
  std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
}

}  // namespace tpuresolve::inline v1
