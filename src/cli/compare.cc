#include <memory>

#include "cli/subcommands.h"

namespace tpuresolve::inline v1 {
namespace {

Outcome RunCompare(const Strings& files, const Common& common) {
  ASSIGN_OR_RETURN(const auto reports, LoadReports(files));
  const absl::StatusOr<Comparison> comparison = Compare(reports);
  RETURN_IF_ERROR(Show(comparison, common).status());
  return HasError(comparison->findings) ? kFailed : kAnswered;
}

}  // namespace

Action DeclareCompare(CLI::App& app) {
  const auto files = std::make_shared<Strings>();
  app.add_option("FILE", *files, "Saved from `tpu-info doctor --json`")
      ->required()
      ->option_text(" ");
  return Bind(RunCompare, files);
}

}  // namespace tpuresolve::inline v1
