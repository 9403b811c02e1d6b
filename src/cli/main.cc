#include <algorithm>
#include <exception>
#include <string>
#include <vector>

#include "cli/arguments.h"
#include "cli/commands.h"

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  const bool json = std::ranges::count(words, "--json") > 0;
  try {
    const auto arguments = tpuresolve::ParseArguments(words);
    if (arguments.ok()) return tpuresolve::Run(*arguments);
    return tpuresolve::Fail(arguments.status(), json, tpuresolve::kBadUsage);
  } catch (const std::exception& error) {
    // Running out of memory is the one cause known.
    return tpuresolve::Fail(absl::ResourceExhaustedError(error.what()), json);
  }
}
