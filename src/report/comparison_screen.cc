#include "base/format.h"
#include "report/screens.h"

namespace tpuresolve::inline v1 {

void Draw(const std::vector<HostGroup>& groups, Page& page) {
  constexpr size_t kColumn = 12;
  for (const HostGroup& group : groups) {
    const bool usual = &group == groups.data();
    Strings traits;
    for (const auto& [trait, value] : group.traits) {
      const auto common = groups.front().traits.find(trait);
      if (usual || common == groups.front().traits.end() ||
          common->second != value)
        traits.push_back(Format("{}: {}", trait, value));
    }
    page.Gap();
    page.Field({Count(std::ssize(group.hosts), "host"),
                usual ? Ink::kGreen : Ink::kYellow},
               {JoinSome(group.hosts), Ink::kBold}, kColumn);
    page.Paragraph((usual ? "" : "differs in ") + Join(traits, "; "),
                   Ink::kPlain, kColumn);
  }
  page.Gap();
}

void Draw(const Comparison& comparison, Page& page) {
  page.Paragraph(
      comparison.groups.size() == 1
          ? "All hosts agree"
          : Format("The hosts fall into {} groups", comparison.groups.size()),
      Ink::kBold);
  Draw(comparison.groups, page);
  Draw(comparison.findings, page);
}

}  // namespace tpuresolve::inline v1
