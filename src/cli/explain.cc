#include <unistd.h>

#include <memory>
#include <string>

#include "cli/subcommands.h"

namespace tpuresolve::inline v1 {
namespace {

Outcome RunExplain(const std::string& path, const Common& common) {
  if (path == "-" && isatty(STDIN_FILENO) != 0)
    PrintToStderr("Paste the log, then press Ctrl-D.\n");
  return Show(ExplainFile(path, common.options), common);
}

}  // namespace

Action DeclareExplain(CLI::App& app) {
  const auto path = std::make_shared<std::string>();
  AddText(app, "FILE", " ", *path,
          "A log, or - for a pipe; by default, libtpu's newest");
  return Bind(RunExplain, path);
}

}  // namespace tpuresolve::inline v1
