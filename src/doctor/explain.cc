#include "doctor/explain.h"

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/status.h"
#include "doctor/checks.h"
#include "doctor/examine.h"

namespace tpuresolve::inline v1 {
namespace {

Verdict Weigh(const Evidence& evidence, const Host& host, bool may_rule_out,
              Findings& confirming) {
  if (evidence.holds != nullptr) {
    const std::optional<bool> holds = evidence.holds(host);
    if (!holds) return Verdict::kUnknown;
    return *holds ? Verdict::kHolds : Verdict::kRuledOut;
  }
  if (!evidence.finding) return Verdict::kUnknown;
  bool holds = false;
  for (const Finding& finding : host.findings) {
    if (!Is(finding, *evidence.finding) ||
        (!evidence.subject.empty() && finding.subject != evidence.subject))
      continue;
    holds = true;
    // Thousands of holders would say nothing more.
    if (confirming.size() < 32) Add(confirming, finding);
  }
  if (holds) return Verdict::kHolds;
  // A variable may have been set for the job alone, where this shell cannot see
  // it.
  const std::optional<Check> topic = evidence.finding->kind().topic;
  const bool checked =
      topic != Check::kVariables && std::ranges::count(host.checked, topic) > 0;
  return checked && may_rule_out ? Verdict::kRuledOut : Verdict::kUnknown;
}

}  // namespace

Strings LogReview::ListTexts() {
  Strings texts;
  for (const Signature& signature : signatures_) {
    for (const std::string_view text : SplitList(signature.texts, "|")) {
      texts.emplace_back(text);
      owners_.push_back(&signature);
    }
  }
  return texts;
}

void LogReview::Take(const LogScanner& scanner,
                     const std::optional<std::string>& file) {
  if (file) files_.push_back(*file);
  std::vector<Found> fresh;
  for (size_t i = 0; i < texts_.size(); ++i) {
    const LogScanner::Hit& hit = scanner.hits()[i];
    const auto known = std::ranges::find_if(found_, [&](const Found& found) {
      return found.match.text == texts_[i];
    });
    if (known != found_.end()) {
      known->match.count += hit.lines;
    } else if (hit.lines > 0) {
      fresh.push_back(
          {{texts_[i], owners_[i]->kind, file, hit.first_line, hit.lines},
           owners_[i]});
    }
  }
  std::ranges::stable_sort(fresh, {},
                           [](const Found& found) { return found.match.line; });
  found_.insert(found_.end(), fresh.begin(), fresh.end());
}

Explanation LogReview::Explain(const Session& session) const {
  Explanation explanation{.files = files_};
  if (found_.empty()) return explanation;
  // A host that cannot be examined tells nothing, and the log still does.
  const Host host = Examine(session).value_or(Host{});
  const bool may_rule_out = session.system.EvidenceLevel() == kEvidenceLevel;
  for (const auto& [found, signature] : found_) {
    LogMatch& match = explanation.matches.emplace_back(found);
    for (const auto& [description, advice, evidence] : signature->causes) {
      PossibleCause& cause = match.causes.emplace_back(PossibleCause{
          std::string(description), std::string(advice),
          Weigh(evidence, host, may_rule_out, explanation.findings)});
      if (evidence.finding) cause.finding = evidence.finding->kind().code;
    }
    std::ranges::stable_sort(match.causes, {}, &PossibleCause::verdict);
  }
  std::ranges::stable_sort(explanation.matches, {}, &LogMatch::kind);
  SortFindings(explanation.findings);
  return explanation;
}

absl::StatusOr<Strings> NewestLogs(System& system) {
  // tpu_driver.HOST.USER.log.INFO.DATE-TIME.PID, which has every severity.
  constexpr std::string_view kMark = ".log.INFO.";
  constexpr size_t kToTheMinute = 13;
  const std::string folder = LogFolder(system);
  std::map<std::string, Strings> by_minute;
  for (const std::string& name : system.ListFolder(
           folder,
           [&](std::string_view entry) { return Contains(entry, kMark); }))
    by_minute[std::string(Cut(name, kMark).second.substr(0, kToTheMinute))]
        .push_back(Format("{}/{}", folder, name));
  if (!by_minute.empty()) return by_minute.rbegin()->second;
  return Error(
      Code::kNotFound,
      "libtpu has left no log in {}. Name the job's log, as in `tpu-info "
      "explain train.log`, or paste it into `tpu-info explain -`.",
      folder == kWithheld ? "TPU_LOG_DIR" : folder);
}

}  // namespace tpuresolve::inline v1
