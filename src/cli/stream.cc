#include "cli/stream.h"

#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <optional>
#include <string>
#include <string_view>

#include "base/status.h"
#include "base/text.h"
#include "cli/terminal.h"
#include "system/deadline.h"

namespace tpuresolve::inline v1 {
namespace {

constexpr std::array kStopSignals = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};

// The alternate screen, with no cursor, echo or line wrap.
class FullScreen {
 public:
  FullScreen() {
    has_modes_ = tcgetattr(STDOUT_FILENO, &modes_) == 0 &&
                 tcgetpgrp(STDOUT_FILENO) == getpgrp();
    termios quiet = modes_;
    quiet.c_lflag &= ~static_cast<tcflag_t>(ECHO);
    if (has_modes_) tcsetattr(STDOUT_FILENO, TCSANOW, &quiet);
    Print("\x1b[?1049h\x1b[?25l\x1b[?7l").IgnoreError();
  }
  FullScreen(const FullScreen&) = delete;
  FullScreen& operator=(const FullScreen&) = delete;
  ~FullScreen() {
    Print("\x1b[?7h\x1b[?25h\x1b[?1049l").IgnoreError();
    if (has_modes_) tcsetattr(STDOUT_FILENO, TCSAFLUSH, &modes_);
  }

  // Overwrites in one write and never clears first, so nothing flickers.
  static absl::Status Show(std::string_view frame, const std::string& footer) {
    const TerminalSize size =
        SizeOfTerminal(STDOUT_FILENO).value_or(TerminalSize{});
    std::string screen = "\x1b[H";
    for (int row = 1; row < size.rows && !frame.empty(); ++row) {
      const auto [line, rest] = Cut(frame, "\n");
      screen += Format("{}\x1b[K\r\n", line);
      frame = rest;
    }
    return Print(screen + footer +
                 (frame.empty() ? "" : " Enlarge the window for more.") +
                 "\x1b[J");
  }

 private:
  termios modes_{};
  bool has_modes_ = false;
};

// Takes signals as they queue up, so that no handler interrupts a frame.
class Signals {
 public:
  Signals() {
    sigemptyset(&awaited_);
    for (const int number : kStopSignals) sigaddset(&awaited_, number);
    sigaddset(&awaited_, SIGWINCH);
    sigaddset(&awaited_, SIGTSTP);
    sigprocmask(SIG_BLOCK, &awaited_, nullptr);
  }

  static bool StopIsPending() {
    sigset_t pending;
    sigpending(&pending);
    return std::ranges::any_of(kStopSignals, [&](int number) {
      return sigismember(&pending, number) == 1;
    });
  }

  // The signal's number, or -1 once `until` has come.
  int Await(Seconds until) const {
    const auto nanoseconds = static_cast<int64_t>(
        std::max((until - MonotonicNow()).count(), 0.0) * 1e9);
    const timespec patience{nanoseconds / 1'000'000'000,
                            nanoseconds % 1'000'000'000};
    return sigtimedwait(&awaited_, nullptr, &patience);
  }

 private:
  sigset_t awaited_{};
};

// A Jupyter kernel runs commands on a terminal that obeys only colours.
bool InNotebook() { return std::getenv("JPY_PARENT_PID") != nullptr; }

}  // namespace

absl::Status Stream(const StreamOptions& options, const DrawFrame& draw) {
  const Seconds period = std::max(options.period, Seconds(1.0 / 30));
  const std::string footer =
      Format("Every {:.3g} s; Ctrl-C quits.", period.count());
  const Signals signals;
  std::optional<FullScreen> screen;
  if (options.for_people && SizeOfTerminal(STDOUT_FILENO) && !InNotebook())
    screen.emplace();
  for (int64_t count = 1;; ++count) {
    const Seconds next = MonotonicNow() + period;
    const absl::StatusOr<std::string> frame = draw(Signals::StopIsPending);
    if (Signals::StopIsPending()) return absl::OkStatus();
    RETURN_IF_ERROR(frame.status());
    RETURN_IF_ERROR(
        screen ? FullScreen::Show(*frame + "\n", footer)
               : Print((count > 1 && options.for_people ? "\n" : "") + *frame));
    if (count == options.frames) {
      if (!screen) return absl::OkStatus();
      screen.reset();
      return Print(*frame);
    }
    const int number = signals.Await(next);
    if (std::ranges::count(kStopSignals, number) > 0) return absl::OkStatus();
    if (number == SIGTSTP) {
      const bool had_screen = screen.has_value();
      screen.reset();
      kill(getpid(), SIGSTOP);
      if (had_screen) screen.emplace();
    }
  }
}

}  // namespace tpuresolve::inline v1
