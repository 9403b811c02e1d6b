#include "system/descriptor_scan.h"

#include <algorithm>
#include <array>
#include <cerrno>

#include "system/files.h"

namespace tpuresolve::inline v1 {

OpenFiles ScanDescriptors(const Strings& paths, const Deadline& deadline) {
  OpenFiles found;
  bool saw_init = false;
  ForEachEntry(OpenFolder("/proc"), [&](const char* process) {
    const std::optional<int> pid = ParseInt(process);
    if (!pid) return;
    saw_init |= *pid == 1;
    const Descriptor folder =
        OpenFolder(std::string("/proc/") + process + "/fd");
    // A process that has just ended is gone, not hidden.
    bool hidden = (!folder.valid() && errno != ENOENT && errno != ESRCH) ||
                  deadline.Left() <= Seconds(0);
    if (folder.valid() && !hidden) {
      ForEachEntry(folder, [&](const char* descriptor) {
        std::array<char, 64> target;
        const ssize_t size =
            readlinkat(folder.get(), descriptor, target.data(), target.size());
        hidden |= size < 0 && errno == EACCES;
        const std::string_view path(
            target.data(), static_cast<size_t>(std::max<ssize_t>(size, 0)));
        if (std::ranges::find(paths, path) == paths.end()) return;
        std::vector<int>& pids = found.pids[std::string(path)];
        if (pids.empty() || pids.back() != *pid) pids.push_back(*pid);
      });
    }
    if (hidden) ++found.hidden;
  });
  // With hidepid, or with no /proc, other users' processes are not even listed.
  if (!saw_init) ++found.hidden;
  return found;
}

}  // namespace tpuresolve::inline v1
