#include "cli/arguments.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "CLI/App.hpp"
#include "CLI/Config.hpp"
#include "CLI/Formatter.hpp"
#include "base/status.h"
#include "credentials/bucket_access.h"
#include "node_arch/target.h"
#include "resolver/simulation.h"

namespace tpuresolve::inline v1 {
namespace {

using Action = Arguments::Action;

constexpr const char* kExamples = R"help(
Examples:
  tpu-info                          what this is, who holds it, how busy it is
  tpu-info doctor                   why a job will not start
  tpu-info --streaming              the same screen, kept up to date
  tpu-info --tpu my-node --zone us-central1-a --json
  tpu-info --simulate v5e-16        try it without a TPU
  tpu-info topology v5p-128
  tpu-info gcs gs://my-bucket
  tpu-info wait --until free && python train.py
  eval "$(tpu-info env --for jax)"
  tpu-info capture > host.json      for a bug report; replay it with --from

Exit status: 0 answered, 1 failed or doctor found an error, 2 bad usage.)help";

// Google's tpu-info takes any unambiguous start of a flag.
void ExpandAbbreviation(std::string& word) {
  constexpr auto kFlags = std::to_array<std::string_view>(
      {"--filter", "--help", "--list_metrics", "--metric", "--process",
       "--rate", "--streaming", "--version"});
  const size_t length = std::min(word.find('='), word.size());
  const auto* flag = std::ranges::find_if(kFlags, [&](std::string_view known) {
    return known.starts_with(word.substr(0, length));
  });
  if (length > 2 && flag != kFlags.end()) word.replace(0, length, *flag);
}

// The options that need more checking than CLI11 does, as they were typed.
struct RawArguments {
  std::string timeout;
  std::string rate;
  std::string frames;
  std::string port;
  std::string parallelism;
  std::string ssh_command;
  std::string until;
  std::string engine;
  std::string chips;
  Strings metrics;
  Strings filters;
  bool version = false;
  bool processes = false;
  bool list_metrics = false;
};

class Parser {
 public:
  Parser() {
    app_.footer(kExamples);
    app_.fallthrough();
    app_.require_subcommand(0, 1);
    app_.get_formatter()->column_width(26);
    DeclareCommonOptions();
    DeclareMonitorOptions();
    DeclareSubcommands();
  }

  absl::StatusOr<Arguments> Parse(Strings words) && {
    std::ranges::for_each(words, ExpandAbbreviation);
    std::ranges::reverse(words);
    try {
      app_.parse(words);
    } catch (const CLI::Success&) {
      return Arguments{.action = Action::kHelp, .help = app_.help()};
    } catch (const CLI::Error& error) {
      return Invalid("{}. See `tpu-info --help`.", error.what());
    }
    RETURN_IF_ERROR(ReadNumbers());
    RETURN_IF_ERROR(ReadMetrics());
    RETURN_IF_ERROR(ChooseAction());
    RETURN_IF_ERROR(ReadWords());
    RETURN_IF_ERROR(CheckNames());
    return std::move(arguments_);
  }

 private:
  static CLI::Option* Text(CLI::App& app, const char* name,
                           const char* value_name, std::string& value,
                           const char* description) {
    return app.add_option(name, value, description)->option_text(value_name);
  }

  CLI::App& Subcommand(const char* name, Action action,
                       const char* description) {
    CLI::App* command = app_.add_subcommand(name, description)->ignore_case();
    command->footer(
        "\nThe options of `tpu-info --help`, such as --json and --from, work "
        "here too.");
    command->callback([this, action] { arguments_.action = action; });
    return *command;
  }

  void DeclareCommonOptions() {
    Options& options = arguments_.options;
    Text(app_, "--tpu", "TARGET", options.target,
         "local, grpc://HOST:PORT,... or a node name");
    Text(app_, "--zone", "ZONE", options.zone, "Where to look the name up");
    Text(app_, "--project", "PROJECT", options.project,
         "Where to look the name up");
    Text(app_, "--timeout", "SECONDS", raw_.timeout,
         "For each network step; for wait, in all");
    Text(app_, "--from", "FILE", options.capture_file, "Answer from a capture");
    Text(app_, "--simulate", "TYPE", options.simulate,
         "Answer for a made-up host, such as v5e-16");
    Text(app_, "--python", "PATH", options.python,
         "The interpreter whose packages count")
        ->envname("TPURESOLVE_PYTHON");
    app_.add_flag("--json", arguments_.json, "Print JSON");
  }

  void DeclareMonitorOptions() {
    app_.add_flag("-v,--version", raw_.version,
                  "Versions of tpu-info and libtpu");
    app_.add_flag("-p,--process", raw_.processes,
                  "The process on each device node");
    app_.add_flag("--streaming", arguments_.streaming,
                  "Redraw until interrupted");
    Text(app_, "--rate", "SECONDS", raw_.rate,
         "Time between frames (default 1)");
    Text(app_, "--frames", "N", raw_.frames, "Stop streaming after N frames");
    app_.add_flag("--list_metrics,--list-metrics", raw_.list_metrics,
                  "The names that --metric takes");
    metric_ = app_.add_option("--metric", raw_.metrics,
                              "Show this metric; repeatable")
                  ->option_text("NAME")
                  ->allow_extra_args(false);
    filter_ =
        app_.add_option("-f,--filter", raw_.filters,
                        "For the --metric before it: percentile:[p50,p90]")
            ->option_text("TEXT")
            ->allow_extra_args(false);
  }

  void DeclareSubcommands() {
    CLI::App& doctor = Subcommand("doctor", Action::kDoctor,
                                  "Check why a job would not start");
    CLI::Option* slice = doctor.add_flag("--slice", arguments_.doctor.slice,
                                         "Check every worker of the slice");
    Text(doctor, "--port", "PORT", raw_.port,
         "The port to try on each (default 8482)");
    CLI::Option* ssh =
        doctor
            .add_flag("--ssh", arguments_.use_ssh,
                      "With --slice: run doctor on each, and compare")
            ->option_text(" ")
            ->needs(slice);
    Text(doctor, "--ssh-command", "WORDS", raw_.ssh_command,
         "In place of ssh, as in \"ssh -i key -l me\"")
        ->needs(ssh);
    Text(doctor, "--remote-command", "LINE", arguments_.ssh.remote_command,
         "What starts tpu-info on a worker")
        ->needs(ssh);
    Text(doctor, "--parallel", "N", raw_.parallelism,
         "Sessions at once (default 32)")
        ->needs(ssh);

    CLI::App& topology =
        Subcommand("topology", Action::kTopology, "Draw a slice, offline");
    Text(topology, "TYPE", " ", arguments_.type,
         "Such as v5p-128; by default, this slice");
    Text(topology, "--topology", "AxBxC", arguments_.shape,
         "Another shape than the default");
    CLI::Option* svg =
        topology.add_flag("--svg", arguments_.svg, "Print a picture");
    topology
        .add_flag("--proto", arguments_.proto,
                  "Print TensorFlow's serialized TopologyProto")
        ->option_text(" ")
        ->excludes(svg);
    svg->option_text(" ");

    CLI::App& env =
        Subcommand("env", Action::kEnv, "Print launch settings as shell lines");
    Text(env, "--for", "ENGINE", raw_.engine, "jax, tensorflow or torch");
    chips_ = Text(env, "--chips", "LIST", raw_.chips,
                  "Run on these chips alone, as in 0,1");
    env.add_flag("--this-host", arguments_.launch.this_host,
                 "Run this host of a pod alone")
        ->option_text(" ")
        ->excludes(chips_);
    Text(env, "--port", "PORT", raw_.port,
         "The coordinator's port (default 8482)");

    Text(Subcommand("wait", Action::kWait, "Wait for a state"), "--until",
         "STATE", raw_.until, "free, ready or preempted")
        ->required();
    Text(Subcommand("gcs", Action::kGcs,
                    "Check who reaches Cloud Storage, and with what rights"),
         "URL", " ", arguments_.gcs_url, "gs://BUCKET[/PATH]");
    Subcommand("compare", Action::kCompare,
               "Find the odd host among saved reports")
        .add_option("FILE", arguments_.files, "From `tpu-info doctor --json`")
        ->required()
        ->option_text(" ");
    Subcommand("capture", Action::kCapture,
               "Print what discovery reads here, without secrets");
  }

  static absl::StatusOr<double> ReadSeconds(std::string_view flag,
                                            std::string_view text,
                                            bool allow_zero) {
    constexpr double kLongest = 1e9;
    const std::optional<double> seconds = ParseDouble(
        text.ends_with('s') ? text.substr(0, text.size() - 1) : text);
    if (seconds && *seconds < kLongest &&
        (*seconds > 0 || (allow_zero && *seconds == 0)))
      return *seconds;
    return Invalid("{} must be a positive number of seconds, not \"{}\".", flag,
                   Excerpt(text));
  }

  static absl::StatusOr<int> ReadCount(std::string_view flag,
                                       std::string_view text) {
    if (const int count = ParseInt(text).value_or(0); count > 0) return count;
    return Invalid("{} must be a positive whole number, not \"{}\".", flag,
                   Excerpt(text));
  }

  absl::Status ReadNumbers() {
    if (!raw_.timeout.empty()) {
      ASSIGN_OR_RETURN(const double seconds,
                       ReadSeconds("--timeout", raw_.timeout,
                                   arguments_.action == Action::kWait));
      arguments_.options.timeout = Seconds(seconds);
    }
    if (!raw_.rate.empty()) {
      ASSIGN_OR_RETURN(arguments_.rate,
                       ReadSeconds("--rate", raw_.rate, false));
    }
    if (!raw_.frames.empty()) {
      ASSIGN_OR_RETURN(arguments_.frames, ReadCount("--frames", raw_.frames));
    }
    if (!raw_.parallelism.empty()) {
      ASSIGN_OR_RETURN(arguments_.ssh.parallelism,
                       ReadCount("--parallel", raw_.parallelism));
    }
    if (!raw_.port.empty()) {
      ASSIGN_OR_RETURN(arguments_.doctor.port, ParsePort(raw_.port));
      arguments_.launch.port = arguments_.doctor.port;
    }
    if (chips_->count() == 0) return absl::OkStatus();
    for (const std::string_view chip : SplitList(raw_.chips, ", "))
      arguments_.launch.chips.push_back(ParseInt(chip).value_or(-1));
    if (arguments_.launch.chips.empty() ||
        std::ranges::min(arguments_.launch.chips) < 0) {
      return Invalid(
          "--chips takes a comma list of chip numbers, such as 0,1, not "
          "\"{}\".",
          Excerpt(raw_.chips));
    }
    return absl::OkStatus();
  }

  // A filter belongs to the metric before it.
  absl::Status ReadMetrics() {
    std::vector<MetricRequest>& metrics = arguments_.metrics;
    size_t filters = 0;
    for (const CLI::Option* option : app_.parse_order()) {
      if (option == metric_ && metrics.size() < raw_.metrics.size())
        metrics.push_back({raw_.metrics[metrics.size()]});
      if (option != filter_ || filters == raw_.filters.size()) continue;
      if (metrics.empty() || !metrics.back().filter.empty())
        return Invalid("Each --filter must follow a --metric of its own.");
      metrics.back().filter = raw_.filters[filters++];
    }
    for (const MetricRequest& request : metrics)
      RETURN_IF_ERROR(ValidateMetricRequest(request));
    return absl::OkStatus();
  }

  absl::Status ChooseAction() {
    Action monitor = Action::kReport;
    if (!arguments_.metrics.empty()) monitor = Action::kMetrics;
    if (raw_.processes) monitor = Action::kProcesses;
    if (raw_.list_metrics) monitor = Action::kListMetrics;
    if (raw_.version) monitor = Action::kVersion;
    if (arguments_.action == Action::kReport) {
      arguments_.action = monitor;
    } else if (monitor != Action::kReport || arguments_.streaming) {
      return Invalid(
          "--version, --process, --metric and --streaming do not go with a "
          "subcommand.");
    }
    if (arguments_.frames > 0 && !arguments_.streaming)
      return Invalid("--frames needs --streaming.");
    if (arguments_.json && (arguments_.svg || arguments_.proto))
      return Invalid("Choose one of --json, --svg and --proto.");
    return absl::OkStatus();
  }

  absl::Status ReadWords() {
    ASSIGN_OR_RETURN(arguments_.launch.engine, ParseEngine(raw_.engine));
    if (const auto words = SplitList(raw_.ssh_command, " "); !words.empty())
      arguments_.ssh.ssh.assign(words.begin(), words.end());
    if (arguments_.action != Action::kWait) return absl::OkStatus();
    ASSIGN_OR_RETURN(arguments_.until, ParseUntil(raw_.until));
    return absl::OkStatus();
  }

  absl::Status CheckNames() const {
    const Options& options = arguments_.options;
    if (!options.simulate.empty() && !options.capture_file.empty())
      return Invalid("Choose one of --from and --simulate.");
    if (!options.simulate.empty())
      RETURN_IF_ERROR(SimulateHost(options.simulate).status());
    if (!Unquote(options.target).empty())
      RETURN_IF_ERROR(ParseTarget(options.target, kArgumentSource).status());
    for (const std::string& place : {options.zone, options.project}) {
      if (!Trim(place).empty() && !IsWord(Trim(place), "-_.:/"))
        return Invalid("\"{}\" is not a zone or a project.", Excerpt(place));
    }
    return ParseBucket(arguments_.gcs_url).status();
  }

  CLI::App app_{
      "What Cloud TPU is this, and how do I address it? Never touches the "
      "device.",
      "tpu-info"};
  Arguments arguments_;
  RawArguments raw_;
  CLI::Option* metric_ = nullptr;
  CLI::Option* filter_ = nullptr;
  CLI::Option* chips_ = nullptr;
};

}  // namespace

absl::StatusOr<Arguments> ParseArguments(std::vector<std::string> words) {
  // Building the parser would be a good part of a plain run.
  if (words.empty() || words == Strings{"--json"})
    return Arguments{.json = !words.empty()};
  return Parser().Parse(std::move(words));
}

}  // namespace tpuresolve::inline v1
