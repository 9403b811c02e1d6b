#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "base/findings.h"
#include "base/format.h"
#include "base/text.h"
#include "doctor/checks.h"
#include "resolver/host_report.h"
#include "tpuresolve/survey.h"

namespace tpuresolve::inline v1 {
namespace {

using Traits = std::map<std::string, std::string>;

std::string NumberOrUnknown(const std::optional<int>& number) {
  return number ? std::to_string(*number) : "unknown";
}

// The packages whose absence is a trait. Nullopt unless every host has looked.
using Packages = std::optional<std::set<std::string>>;

Packages ComparablePackages(const std::vector<HostReport>& reports) {
  std::set<std::string> names;
  for (const HostReport& report : reports) {
    if (report.tpu.local && !WasChecked(report.tpu, "packages"))
      return std::nullopt;
    for (const auto& [name, version] : report.tpu.packages) {
      if (IsTpuPackage(name)) names.insert(name);
    }
  }
  return names;
}

// A plain report has the holders, but no finding about them.
Findings ProblemsOf(const Tpu& tpu) {
  Findings problems = tpu.findings;
  std::erase_if(problems, [](const Finding& finding) {
    return finding.severity == Severity::kInfo;
  });
  if (!WasChecked(tpu, "devices") && !HasFinding(problems, "tpu-busy"))
    std::ranges::move(BusyFindings(HostOf(tpu), ""),
                      std::back_inserter(problems));
  return problems;
}

Traits TraitsOf(const Tpu& tpu, const Packages& packages) {
  std::set<std::string> codes;
  for (const Finding& problem : ProblemsOf(tpu)) codes.insert(problem.code);
  Traits traits = {{"problems", codes.empty()
                                    ? "none"
                                    : Join({codes.begin(), codes.end()})}};
  if (tpu.architecture == Architecture::kNone) {
    traits["type"] = codes.empty() ? "no TPU" : "unknown";
    return traits;
  }
  traits.insert({{"type", tpu.accelerator_type.value_or("unknown")},
                 {"topology", tpu.topology.value_or("unknown")},
                 {"chips", NumberOrUnknown(tpu.host.chips)},
                 {"accelerators", NumberOrUnknown(tpu.num_accelerators)}});
  if (!packages) return traits;
  traits.insert(tpu.packages.begin(), tpu.packages.end());
  for (const std::string& name : *packages)
    traits.emplace(name, "not installed");
  return traits;
}

std::vector<HostGroup> GroupHosts(const std::vector<HostReport>& reports) {
  const Packages packages = ComparablePackages(reports);
  std::map<Traits, size_t> positions;
  std::vector<HostGroup> groups;
  for (const HostReport& report : reports) {
    const auto [entry, is_new] =
        positions.try_emplace(TraitsOf(report.tpu, packages), groups.size());
    if (is_new) groups.push_back({.traits = entry->first});
    groups[entry->second].hosts.push_back(report.host);
  }
  // Of equal groups, a healthy one is the norm.
  std::ranges::stable_sort(groups, std::greater(), [](const HostGroup& group) {
    return std::pair(group.hosts.size(), group.traits.at("problems") == "none");
  });
  return groups;
}

void ReportOddGroups(Comparison& comparison) {
  for (size_t i = 1; i < comparison.groups.size(); ++i) {
    const Traits& usual = comparison.groups.front().traits;
    Strings differences;
    for (const auto& [trait, value] : comparison.groups[i].traits) {
      const auto common = usual.find(trait);
      if (common != usual.end() && common->second != value)
        differences.push_back(
            Format("{}: {} (others: {})", trait, value, common->second));
    }
    comparison.findings.push_back(
        MakeFinding("worker-differs",
                    Format("{}: {}.", Join(comparison.groups[i].hosts),
                           Join(differences, "; ")),
                    Advice("Give every worker the same packages and settings; "
                           "`tpu-info doctor` there tells more.")));
  }
}

// One finding per code, with the first host's evidence and fix.
void ReportProblems(const std::vector<HostReport>& reports,
                    Findings& findings) {
  std::map<std::string, std::pair<Finding, Strings>> by_code;
  for (const HostReport& report : reports) {
    for (const Finding& problem : ProblemsOf(report.tpu)) {
      Strings& hosts = by_code.try_emplace(problem.code, problem, Strings())
                           .first->second.second;
      if (hosts.empty() || hosts.back() != report.host)
        hosts.push_back(report.host);
    }
  }
  for (auto& [code, entry] : by_code) {
    auto& [finding, hosts] = entry;
    finding.message =
        Format("On {}{}: {}", Join(hosts),
               hosts.size() > 1 ? ", as on the first" : "", finding.message);
    findings.push_back(std::move(finding));
  }
}

void ReportWorkerIds(const std::vector<HostReport>& reports,
                     Findings& findings) {
  std::map<std::tuple<int, int, int>, Strings> claims;
  std::optional<int> expected;
  for (const auto& [host, tpu] : reports) {
    // Containers of one host share a worker id, and differ in rank.
    if (tpu.worker_id)
      claims[{tpu.slice_id, *tpu.worker_id,
              tpu.process_hosts.empty() ? 0 : tpu.launch.rank.value_or(0)}]
          .push_back(host);
    if (!expected) expected = tpu.slice.hosts;
  }
  for (const auto& [place, hosts] : claims) {
    // Single hosts that are compared with each other are all worker 0.
    if (hosts.size() < 2 || expected == 1) continue;
    findings.push_back(
        MakeFinding("env-inconsistent",
                    Format("{} each claim worker id {}: a duplicate worker id.",
                           Join(hosts, " and "), std::get<1>(place)),
                    Advice("Give each host its own TPU_WORKER_ID, or unset it "
                           "so that the metadata decides.")));
  }
  if (expected > std::ssize(reports)) {
    findings.push_back(
        MakeFinding("reports-missing",
                    Format("The slice has {} hosts, and only {} were compared.",
                           *expected, reports.size())));
  }
}

}  // namespace

Comparison Compare(const std::vector<HostReport>& reports) {
  Comparison comparison{.groups = GroupHosts(reports)};
  ReportOddGroups(comparison);
  ReportProblems(reports, comparison.findings);
  ReportWorkerIds(reports, comparison.findings);
  SortFindings(comparison.findings);
  return comparison;
}

}  // namespace tpuresolve::inline v1
