#include <algorithm>
#include <string>
#include <vector>

#include "cli/arguments.h"
#include "cli/commands.h"

int main(int argc, char** argv) {
  const std::vector<std::string> words(argv + std::min(argc, 1), argv + argc);
  const auto arguments = tpuresolve::ParseArguments(words);
  if (arguments.ok()) return tpuresolve::Run(*arguments);
  const bool json = std::ranges::count(words, "--json") > 0;
  return tpuresolve::Fail(arguments.status(), json, tpuresolve::kBadUsage);
}
