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

struct WaitFlags {
  Until until = Until::kFree;
  WaitOptions wait;
};

absl::StatusOr<Findings> WaitWithProgress(WaitFlags flags, Options options) {
  constexpr Seconds kDefaultLimit(600);
  WaitOptions& wait = flags.wait;
  wait.limit = std::exchange(options.timeout, std::nullopt);
  if (!wait.limit &&
      (flags.until == Until::kFree || flags.until == Until::kReady))
    wait.limit = kDefaultLimit;
  ProgressLine line;
  wait.progress = [&, start = MonotonicNow()](const std::string& obstacle) {
    line.Show(Format("Waiting ({:.0f} s). {}", (MonotonicNow() - start).count(),
                     obstacle));
  };
  return Wait(flags.until, wait, options);
}

std::string TellOutcome(const WaitFlags& flags, const Findings& notes,
                        const Options& options) {
  if (HasFinding(notes, "holders-hidden")) return "No job is seen on the TPU.";
  if (flags.until == Until::kFree) return "The TPU is free.";
  if (flags.until == Until::kReady)
    return flags.wait.slice ? "The TPU is ready, and every worker answers."
                            : "The TPU is ready.";
  const bool preempted = flags.until == Until::kPreempted;
  const Target target = FindTarget(options).value_or(Target{});
  if (target.kind == Target::Kind::kName)
    return Format("{} {}.", target.name,
                  preempted ? "was preempted" : "is stopping, or has stopped");
  return preempted ? "This VM is being preempted."
                   : "This VM is about to stop.";
}

Outcome RunWait(const WaitFlags& flags, const Common& common) {
  const auto notes = WaitWithProgress(flags, common.options);
  if (!notes.ok() || common.json) return Show(notes, common);
  return Answer(TellOutcome(flags, *notes, common.options) + "\n" +
                ToText(*notes, OutputStyle()));
}

}  // namespace

Action DeclareWait(CLI::App& app) {
  const auto flags = std::make_shared<WaitFlags>();
  AddParsed(app, "--until", "STATE", flags->until, ParseUntil,
            "free, ready, stopping or preempted")
      ->required();
  AddFlag(app, "--slice", flags->wait.slice,
          "With ready: also wait until every other host answers");
  AddIgnore(app, flags->wait.ignore,
            "Findings that are not to count, such as holders-hidden");
  return Bind(RunWait, flags);
}

}  // namespace tpuresolve::inline v1
