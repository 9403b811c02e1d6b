#include <memory>
#include <string>

#include "cli/subcommands.h"

namespace tpuresolve::inline v1 {
namespace {

Outcome RunGcs(const std::string& url, const Common& common) {
  return Show(CheckGcs(url, common.options), common);
}

}  // namespace

Action DeclareGcs(CLI::App& app) {
  const auto url = std::make_shared<std::string>();
  AddText(app, "URL", " ", *url, "gs://BUCKET[/PATH]");
  return Bind(RunGcs, url);
}

}  // namespace tpuresolve::inline v1
