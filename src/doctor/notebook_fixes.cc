#include "doctor/notebook_fixes.h"

#include <string>
#include <string_view>

#include "base/format.h"
#include "base/text.h"

namespace tpuresolve::inline v1 {

namespace {

// The Python for one of our shell lines; empty if it changes no variable.
std::string InPython(std::string_view line) {
  const auto [verb, rest] = Cut(line.substr(0, line.find_first_of("&;")), " ");
  if (verb == "unset") {
    Strings calls;
    for (const std::string_view name : SplitList(rest, " "))
      calls.push_back(Format("os.environ.pop(\"{}\", None)", name));
    return "import os; " + Join(calls, "; ");
  }
  if (verb == "export" && IsWord(rest, "=,.:/-_"))
    return Format("%env {}", rest);
  if (verb != "eval") return "";
  const std::string_view engine = Cut(Cut(rest, "--for ").second, ")").first;
  return Format("tpuresolve.launch({}).apply()",
                Contains(rest, "--this-host") ? "this_host=True"
                : engine.empty()              ? ""
                                              : Format("\"{}\"", engine));
}

}  // namespace

void AddNotebookLines(Findings& findings) {
  for (Finding& finding : findings) {
    const std::string python = InPython(finding.command.value_or(""));
    if (python.empty()) continue;
    const std::string note =
        Format("{} In a cell, before any framework is imported: {}",
               finding.note.value_or(""), python);
    SetFix(finding, {*finding.command, std::string(Trim(note))});
  }
}

}  // namespace tpuresolve::inline v1
