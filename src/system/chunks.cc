#include "system/chunks.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/status.h"
#include "system/background.h"
#include "system/posix.h"

namespace tpuresolve::inline v1 {
namespace {

// Shared with a thread that a dead mount may keep.
struct Source {
  Descriptor file;
  bool regular = false;
  std::vector<char> buffer = std::vector<char>(size_t{2} << 20);

  absl::StatusOr<bool> Open(const std::string& path) {
    file = Descriptor(
        path == "-"
            ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
            : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
    struct stat status {};
    if (!file.valid() || fstat(file.get(), &status) != 0)
      return ErrnoStatus(errno, "cannot be read");
    return regular = S_ISREG(status.st_mode) || S_ISDIR(status.st_mode);
  }

  // Negative if there is nothing yet.
  absl::StatusOr<ssize_t> Read() {
    const ssize_t size = read(file.get(), buffer.data(), buffer.size());
    if (size < 0 && errno != EAGAIN && errno != EINTR)
      return ErrnoStatus(errno, "cannot be read");
    return size;
  }
};

absl::StatusOr<ssize_t> ReadWhenReady(Source& source,
                                      const Deadline& deadline) {
  pollfd waiting{.fd = source.file.get(), .events = POLLIN};
  while (poll(&waiting, 1, deadline.PollMillis()) <= 0) {
    if (deadline.Over()) return deadline.Failure();
  }
  return source.Read();
}

}  // namespace

absl::Status ReadInChunks(
    const std::string& path, const Options& options,
    const std::function<absl::Status(std::span<char>)>& take) {
  constexpr Seconds kMountTimeout(30);
  constexpr Seconds kForever(1e9);
  bool cancelled = false;
  const auto within = [&](Seconds usual) {
    return Deadline(options.timeout.value_or(usual), [&] {
      return cancelled =
                 cancelled || (options.cancelled && options.cancelled());
    });
  };
  const auto source = std::make_shared<Source>();
  RETURN_IF_ERROR(InBackground(path, within(kMountTimeout), [source, path] {
                    return source->Open(path);
                  }).status());
  while (!within(kForever).Cancelled()) {
    ASSIGN_OR_RETURN(const ssize_t size,
                     source->regular
                         ? InBackground(path, within(kMountTimeout),
                                        [source] { return source->Read(); })
                         : ReadWhenReady(*source, within(kForever)));
    if (size == 0) return absl::OkStatus();
    if (size > 0)
      RETURN_IF_ERROR(take({source->buffer.data(), static_cast<size_t>(size)}));
  }
  return Cancellation();
}

}  // namespace tpuresolve::inline v1
