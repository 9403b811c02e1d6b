// What to say about a word of the command line that nothing has taken.

#ifndef TPURESOLVE_CLI_TYPOS_H_
#define TPURESOLVE_CLI_TYPOS_H_

#include <string>

#include "CLI/App.hpp"

namespace tpuresolve::inline v1 {

// After a failed parse: whole sentences, or empty if every word was taken.
std::string ExplainUnknownWord(const CLI::App& app);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_CLI_TYPOS_H_
