#include <array>

#include "base/format.h"
#include "report/screens.h"

namespace tpuresolve::inline v1 {
namespace {

constexpr size_t kVerdictColumn = 13;

std::string Where(const LogMatch& match, bool several_files) {
  return Format(
      "{}line {}{}", several_files && match.file ? *match.file + ", " : "",
      match.line,
      match.count > 1 ? " and " + Count(match.count - 1, "later line") : "");
}

void DrawCauses(const LogMatch& match, Page& page) {
  const std::array<Cell, 3> labels = {Cell{"  holds", Ink::kRed},
                                      Cell{"  can't tell", Ink::kYellow},
                                      Cell{"  ruled out", Ink::kDim}};
  for (const PossibleCause& cause : match.causes) {
    page.Field(labels[static_cast<size_t>(cause.verdict)],
               cause.verdict == Verdict::kRuledOut
                   ? Cell{cause.description, Ink::kDim}
                   : Cell{Format("{} {}", cause.description, cause.advice)},
               kVerdictColumn + 1);
  }
}

}  // namespace

void Draw(const Explanation& explanation, Page& page) {
  if (explanation.matches.empty()) {
    page.Paragraph(
        Format("No known TPU error is in {}. `tpu-info doctor` checks this "
               "host without a log.",
               explanation.files.empty() ? "this text"
                                         : JoinSome(explanation.files, 3)));
  }
  for (const LogMatch& match : explanation.matches) {
    const bool leads = &match == explanation.matches.data();
    const std::array kinds = {leads ? "First failure" : "Later failure",
                              "After-effect of a failure", "Often harmless"};
    page.Gap();
    page.Paragraph(
        Format("{}, {}: \"{}\"", kinds[static_cast<size_t>(match.kind)],
               Where(match, explanation.files.size() > 1), match.text),
        Ink::kBold);
    DrawCauses(match, page);
  }
  if (explanation.findings.empty()) return;
  page.Gap();
  page.Paragraph("What this host shows", Ink::kBold);
  Draw(explanation.findings, page);
}

}  // namespace tpuresolve::inline v1
