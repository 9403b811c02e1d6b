#include "cli/first_screen.h"

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "cli/stream.h"
#include "cli/version.h"
#include "report/formats.h"
#include "report/printable.h"

namespace tpuresolve::inline v1 {
namespace {

struct ScreenFlags {
  bool version = false;
  bool processes = false;
  bool list_metrics = false;
  bool streaming = false;
  StreamOptions stream;
  std::vector<MetricRequest> metrics;
};

class Screen {
 public:
  Screen(const ScreenFlags& flags, const Common& common)
      : flags_(flags), json_(common.json), options_(common.options) {
    options_.token_cache = NewTokenCache();
    if (flags.processes) options_.target = "local";
  }

  absl::StatusOr<std::string> Draw(const std::function<bool()>& cancelled) {
    options_.cancelled = cancelled;
    const JsonLayout layout =
        flags_.streaming ? JsonLayout::kOneLine : JsonLayout::kIndented;
    if (!flags_.metrics.empty() && !flags_.processes) {
      ASSIGN_OR_RETURN(const auto tables,
                       ReadMetrics(flags_.metrics, options_));
      return json_ ? ToJson(tables, layout) + "\n"
                   : ToText(tables, OutputStyle());
    }
    // Local chips stay as they are, but a remote TPU is asked anew. It may
    // stop and come back, which must not end the stream.
    const absl::StatusOr<Snapshot> snapshot =
        resolved_ && resolved_->local ? Observe(*resolved_, options_)
                                      : Inspect(options_);
    if (!snapshot.ok() && resolved_) {
      return (json_ ? ToJson(snapshot.status(), layout)
                    : Printable(Message(snapshot.status()))) +
             "\n";
    }
    RETURN_IF_ERROR(snapshot.status());
    if (flags_.streaming && !resolved_) resolved_ = snapshot->tpu;
    Renderer render = flags_.processes ? ProcessFrame : TextFrame;
    if (json_) render = JsonFrame;
    return render({*snapshot, OutputStyle(), flags_.streaming});
  }

 private:
  const ScreenFlags& flags_;
  bool json_;
  Options options_;
  std::optional<Tpu> resolved_;
};

Outcome ListMetrics(const Common& common) {
  return Answer((common.json
                     ? Dump(Json{{"schema", 1}, {"names", MetricNames()}}, 2)
                     : Join(MetricNames(), "\n")) +
                "\n");
}

Outcome RunFirstScreen(const ScreenFlags& flags, const Common& common) {
  for (const MetricRequest& request : flags.metrics)
    RETURN_IF_ERROR(
        WithCause(Cause::kArgument, ValidateMetricRequest(request)));
  if (flags.stream.period == Seconds(0))
    return BadUsage("--rate must be a positive number of seconds.");
  if (flags.version) return ShowVersion(common);
  if (flags.list_metrics) return ListMetrics(common);
  Screen screen(flags, common);
  if (!flags.streaming) {
    ASSIGN_OR_RETURN(const std::string frame, screen.Draw({}));
    return Answer(frame);
  }
  StreamOptions stream = flags.stream;
  stream.for_people = !common.json;
  RETURN_IF_ERROR(Stream(
      stream, [&](const auto& cancelled) { return screen.Draw(cancelled); }));
  return kAnswered;
}

// Both take effect as they are read, since a filter belongs to the metric
// before it.
void DeclareMetricFlags(CLI::App& app, std::vector<MetricRequest>& metrics) {
  app.add_option_function<std::string>(
         "--metric",
         [&](const std::string& name) { metrics.push_back({name}); },
         "Show this metric; repeatable")
      ->option_text("NAME")
      ->trigger_on_parse();
  app.add_option_function<std::string>(
         "-f,--filter",
         [&](const std::string& filter) {
           if (metrics.empty() || !metrics.back().filter.empty())
             throw CLI::ValidationError(
                 "Each --filter must follow a --metric of its own");
           metrics.back().filter = filter;
         },
         "For the --metric before it: percentile:[p50,p90]")
      ->option_text("TEXT")
      ->trigger_on_parse();
}

}  // namespace

Action DeclareFirstScreen(CLI::App& app) {
  const auto flags = std::make_shared<ScreenFlags>();
  AddFlag(app, "-v,--version", flags->version,
          "Show the versions of tpu-info and libtpu");
  AddFlag(app, "-p,--process", flags->processes,
          "Show the process that has each chip");
  CLI::Option* streaming = AddFlag(app, "--streaming", flags->streaming,
                                   "Keep the screen up to date");
  AddParsed(app, "--rate", "SECONDS", flags->stream.period, ParseSeconds,
            "The time between updates (default 1)");
  AddParsed(app, "--frames", "N", flags->stream.frames, ParseCount,
            "Stop streaming after N updates")
      ->needs(streaming);
  AddFlag(app, "--list_metrics,--list-metrics", flags->list_metrics,
          "List the names that --metric takes");
  DeclareMetricFlags(app, flags->metrics);
  return Bind(RunFirstScreen, flags);
}

Outcome ShowFirstScreen(const Common& common) {
  return RunFirstScreen({}, common);
}

}  // namespace tpuresolve::inline v1
