#ifndef TPURESOLVE_BASE_FINDINGS_H_
#define TPURESOLVE_BASE_FINDINGS_H_

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tpuresolve/tpu.h"

namespace tpuresolve::inline v1 {

using Findings = std::vector<Finding>;

inline constexpr std::array<std::string_view, 3> kArchitectureNames = {
    "none", "tpu_vm", "tpu_node"};
inline constexpr std::array<std::string_view, 3> kSeverityNames = {
    "info", "warning", "error"};

// Each code has one severity, given by the table in findings.cc.
Finding MakeFinding(std::string_view code, std::string message,
                    std::optional<std::string> fix = std::nullopt);

// A finding that is already in the list is not added again.
void AddFinding(Findings& findings, std::string_view code, std::string message,
                std::optional<std::string> fix = std::nullopt);

bool HasFinding(const Findings& findings, std::string_view code);

// Gravest first, and otherwise in the order found.
void SortFindings(Findings& findings);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_BASE_FINDINGS_H_
