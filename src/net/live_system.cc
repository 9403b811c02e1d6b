#include "net/live_system.h"

#include <poll.h>
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "net/http_client.h"
#include "net/lookup.h"
#include "net/port_probe.h"
#include "system/files.h"
#include "system/subprocess.h"

namespace tpuresolve::inline v1 {
namespace {

constexpr Seconds kFileTimeout(30);
constexpr Seconds kScanTimeout(10);
constexpr Seconds kUserLookupTimeout(0.25);

class LiveSystem final : public System {
 public:
  explicit LiveSystem(std::function<bool()> cancelled)
      : poll_cancelled_([this, cancelled = std::move(cancelled)] {
          // Latched, since a caller may say so only once.
          if (!was_cancelled_ && cancelled) was_cancelled_ = cancelled();
          return was_cancelled_;
        }) {}
  LiveSystem(const LiveSystem&) = delete;
  LiveSystem& operator=(const LiveSystem&) = delete;

  std::optional<std::string> RawEnv(Variable variable) override {
    const char* value = std::getenv(variable.name().c_str());
    if (value == nullptr) return std::nullopt;
    return value;
  }

  std::string PrivateEnv(const std::string& name) override {
    const char* value = std::getenv(name.c_str());
    return std::string(Unquote(value == nullptr ? "" : value));
  }

  absl::StatusOr<std::string> ReadFile(const std::string& path,
                                       const Filter& keep) override {
    absl::StatusOr<std::string> text = ReadLiveFile(path, Within(kFileTimeout));
    if (text.ok() && keep) return keep(*text);
    return text;
  }

  Strings ListFolder(
      const std::string& path,
      const std::function<bool(std::string_view)>& wanted) override {
    Strings names = ListLiveFolder(path);
    if (wanted) std::erase_if(names, std::not_fn(wanted));
    return names;
  }

  std::optional<std::string> ReadLink(const std::string& path) override {
    return ReadLiveLink(path);
  }

  std::optional<FileInfo> Stat(const std::string& path) override {
    return StatLiveFile(path);
  }

  ProcessInfo Self() override {
    ProcessInfo self{
        .pid = getpid(), .uid = geteuid(), .clock_ticks = sysconf(_SC_CLK_TCK)};
    rlimit limit{};
    if (getrlimit(RLIMIT_MEMLOCK, &limit) == 0 &&
        std::in_range<int64_t>(limit.rlim_cur)) {
      self.memlock_bytes = static_cast<int64_t>(limit.rlim_cur);
    }
    return self;
  }

  std::string UserName(int64_t uid) override {
    return LookUpUser(uid, Within(kUserLookupTimeout));
  }

  OpenFiles FindOpenFiles(const Strings& paths) override {
    return ScanDescriptors(paths, Within(kScanTimeout));
  }

  std::vector<absl::StatusOr<CommandResult>> Run(
      const std::vector<Command>& commands, const RunLimits& limits) override {
    return RunCommands(commands, limits, poll_cancelled_);
  }

  std::vector<absl::StatusOr<HttpResponse>> Fetch(
      const std::vector<HttpRequest>& requests, Seconds timeout) override {
    return FetchWithCurl(*this, requests, Within(timeout));
  }

  std::vector<absl::Status> Probe(const std::vector<Address>& addresses,
                                  Seconds timeout) override {
    return ProbePorts(addresses, timeout, poll_cancelled_);
  }

  Seconds Now() override { return MonotonicNow(); }

  Seconds UnixTime() override {
    return std::chrono::system_clock::now().time_since_epoch();
  }

  absl::Status Sleep(Seconds duration) override {
    const Deadline deadline = Within(duration);
    while (!deadline.Over()) poll(nullptr, 0, deadline.PollMillis());
    return was_cancelled_ ? Cancellation() : absl::OkStatus();
  }

  bool WasCancelled() const override { return was_cancelled_; }

  System* OffRecord() override { return this; }

 private:
  Deadline Within(Seconds budget) const {
    return {budget, [this] { return poll_cancelled_(); }};
  }

  bool was_cancelled_ = false;
  std::function<bool()> poll_cancelled_;
};

}  // namespace

std::unique_ptr<System> NewLiveSystem(std::function<bool()> cancelled) {
  return std::make_unique<LiveSystem>(std::move(cancelled));
}

}  // namespace tpuresolve::inline v1
