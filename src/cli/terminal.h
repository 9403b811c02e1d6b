// Standard output and standard error, which may or may not be terminals.

#ifndef TPURESOLVE_CLI_TERMINAL_H_
#define TPURESOLVE_CLI_TERMINAL_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tpuresolve/report.h"

namespace tpuresolve::inline v1 {

struct TerminalSize {
  int columns = 80;
  int rows = 24;
};

// Nullopt unless `descriptor` is a terminal that understands escape codes.
std::optional<TerminalSize> SizeOfTerminal(int descriptor);

// Colour only on a terminal and without NO_COLOR; never over 80 columns.
TextStyle OutputStyle();
// The same, as wide as the terminal is.
TextStyle WideOutputStyle();

absl::Status WriteAll(int descriptor, std::string_view text);
absl::Status Print(std::string_view text);
void PrintToStderr(std::string_view text);

std::string ProgressBar(int64_t done, int64_t total);  // "[###   ]"

// One line on standard error that is rewritten in place. Without a terminal it
// prints nothing.
class ProgressLine {
 public:
  ProgressLine() = default;
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() { Show(""); }

  void Show(const std::string& text);

 private:
  std::string shown_;
};

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_CLI_TERMINAL_H_
