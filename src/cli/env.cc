#include <memory>

#include "cli/launch_flags.h"
#include "cli/subcommands.h"

namespace tpuresolve::inline v1 {
namespace {

Outcome RunEnv(const LaunchOptions& launch, const Common& common) {
  ASSIGN_OR_RETURN(const LaunchSettings settings,
                   ResolveLaunch(launch, common.options));
  if (!common.json) PrintToStderr(ToText(settings.findings));
  return Answer(common.json ? ToJson(settings) + "\n" : ToShell(settings));
}

}  // namespace

Action DeclareEnv(CLI::App& app) {
  const auto launch = std::make_shared<LaunchOptions>();
  DeclareLaunchFlags(app, *launch);
  return Bind(RunEnv, launch);
}

}  // namespace tpuresolve::inline v1
