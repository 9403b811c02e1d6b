// What all subcommands share: their options, their flags' types, their output.

#ifndef TPURESOLVE_CLI_COMMAND_H_
#define TPURESOLVE_CLI_COMMAND_H_

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "CLI/App.hpp"
#include "base/status.h"
#include "base/text.h"
#include "cli/terminal.h"
#include "tpuresolve/tpuresolve.h"

namespace tpuresolve::inline v1 {

enum ExitStatus {
  kAnswered = 0,
  kFailed = 1,
  kBadUsage = 2,
  kNotKnown = 3,  // The answer is partial, or cannot be known.
  // Of the command that `run` is given, as in a shell.
  kCannotStart = 126,
  kNoSuchCommand = 127,
};

// The options that the subcommands share.
struct Common {
  Options options;
  bool json = false;
  // For `run` and `manifest`: the words after `--`, which the parser never
  // sees.
  Strings command{};
};

// An error is printed by the caller, and is bad usage if its cause is
// Cause::kArgument.
using Outcome = absl::StatusOr<ExitStatus>;
using Action = std::function<Outcome(const Common&)>;

template <typename... Args>
absl::Status BadUsage(fmt::format_string<const Args&...> pattern,
                      const Args&... args) {
  return WithCause(Cause::kArgument, Invalid<Args...>(pattern, args...));
}

// Binds `run` to the flags that the parser is about to fill in.
template <typename Flags>
Action Bind(Outcome (*run)(const Flags&, const Common&),
            std::shared_ptr<Flags> flags) {
  return [run, flags = std::move(flags)](const Common& common) {
    return run(*flags, common);
  };
}

CLI::Option* AddText(CLI::App& app, const std::string& name,
                     const std::string& value_name, std::string& value,
                     const std::string& description);
CLI::Option* AddFlag(CLI::App& app, const std::string& name, bool& value,
                     const std::string& description);

// --ignore, which takes one comma list each time.
void AddIgnore(CLI::App& app, Strings& codes, const std::string& description);

// An option whose text `parse` turns into a StatusOr of its value.
template <typename Value, typename Parse>
CLI::Option* AddParsed(CLI::App& app, const std::string& name,
                       const std::string& value_name, Value& value, Parse parse,
                       const std::string& description) {
  const auto store = [name, &value, parse](const std::string& text) {
    auto parsed = parse(text);
    if (!parsed.ok())
      throw CLI::ValidationError(name, Message(parsed.status()));
    value = *std::move(parsed);
  };
  return app.add_option_function<std::string>(name, store, description)
      ->option_text(value_name);
}

absl::StatusOr<int> ParseCount(std::string_view text);        // From 1.
absl::StatusOr<Seconds> ParseSeconds(std::string_view text);  // From 0.

// For a subcommand whose answer is about no one TPU: --tpu is never ignored.
// `why` is a sentence.
absl::Status RefuseTpuFlag(const Common& common, std::string_view why);

Outcome Answer(std::string_view text);

// Prints `value` as text or as JSON.
template <typename Value>
Outcome Show(const absl::StatusOr<Value>& value, const Common& common) {
  RETURN_IF_ERROR(value.status());
  return Answer(common.json ? ToJson(*value) + "\n"
                            : ToText(*value, OutputStyle()));
}

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_CLI_COMMAND_H_
