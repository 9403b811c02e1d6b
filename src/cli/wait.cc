#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/findings.h"
#include "cli/subcommands.h"
#include "system/deadline.h"

namespace tpuresolve::inline v1 {
namespace {

absl::StatusOr<std::vector<Finding>> WaitWithProgress(Until until,
                                                      Options options) {
  constexpr Seconds kDefaultLimit(600);
  WaitOptions wait{.limit = std::exchange(options.timeout, std::nullopt)};
  if (!wait.limit && (until == Until::kFree || until == Until::kReady))
    wait.limit = kDefaultLimit;
  ProgressLine line;
  wait.progress = [&, start = MonotonicNow()](const std::string& obstacle) {
    line.Show(Format("Waiting ({:.0f} s). {}", (MonotonicNow() - start).count(),
                     obstacle));
  };
  return Wait(until, wait, options);
}

Outcome RunWait(const Until& until, const Common& common) {
  constexpr std::array kOutcomes = {"The TPU is free.\n", "The TPU is ready.\n",
                                    "This VM is being preempted.\n",
                                    "This VM is about to stop.\n"};
  const auto notes = WaitWithProgress(until, common.options);
  if (!notes.ok() || common.json) return Show(notes, common);
  if (HasFinding(*notes, "holders-hidden"))
    return Answer("No job is seen on the TPU.\n" +
                  ToText(*notes, OutputStyle()));
  return Answer(kOutcomes[static_cast<size_t>(until)] +
                ToText(*notes, OutputStyle()));
}

}  // namespace

Action DeclareWait(CLI::App& app) {
  const auto until = std::make_shared<Until>();
  AddParsed(app, "--until", "STATE", *until, ParseUntil,
            "free, ready, stopping or preempted")
      ->required();
  return Bind(RunWait, until);
}

}  // namespace tpuresolve::inline v1
