#include <utility>

#include "base/format.h"
#include "report/screens.h"

namespace tpuresolve::inline v1 {

void Draw(const LaunchSettings& settings, Page& page) {
  page.Paragraph(Format("Process {} of {}, meeting at {}", settings.process_id,
                        settings.num_processes, settings.coordinator_address),
                 Ink::kBold);
  Rows rows;
  for (const std::string& name : settings.unset)
    rows.push_back({{name}, {"must be removed", Ink::kYellow}});
  for (const auto& [name, value] : settings.env)
    rows.push_back({{name}, {value}});
  page.Table({"Variable", "Value"}, std::move(rows));
  Draw(settings.findings, page);
}

std::string ToShell(const LaunchSettings& settings) {
  std::string lines;
  for (const std::string& name : settings.unset)
    lines += Format("unset {}\n", ShellQuote(name));
  for (const auto& [name, value] : settings.env)
    lines += Format("export {}={}\n", ShellQuote(name), ShellQuote(value));
  return lines;
}

}  // namespace tpuresolve::inline v1
