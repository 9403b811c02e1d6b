#include "vm_arch/lock.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/format.h"

namespace tpuresolve::inline v1 {
namespace {

std::vector<FileInfo> StatLockFiles(System& system) {
  // Newer runtimes fall back to a folder per user, and then to the home folder.
  std::set<std::string> paths = {
      Format("/tmp/libtpu_lock_{}/libtpu_lockfile", system.Self().uid),
      system.Env("HOME") + "/.libtpu_lockfile"};
  std::vector<FileInfo> files;
  if (const auto shared = system.Stat(kLibtpuLockFile)) {
    files.push_back(*shared);
    for (const std::string& folder :
         system.ListFolder("/tmp", [](std::string_view name) {
           return name.starts_with("libtpu_lock_");
         })) {
      paths.insert(Format("/tmp/{}/libtpu_lockfile", folder));
    }
  }
  for (const std::string& path : paths) {
    if (const auto file = system.Stat(path)) files.push_back(*file);
  }
  return files;
}

// On btrfs and overlayfs, stat reports a device that belongs to no mount and
// that /proc/locks never shows. There the inode has to do.
bool IsMountedDevice(System& system, const std::string& device) {
  const std::string devices =
      system.ReadText("/proc/self/mountinfo", [](std::string_view text) {
        // Only the first three fields: the rest names the user's folders.
        std::string kept;
        for (const std::string_view line : SplitList(text, "\n")) {
          if (const auto fields = SplitList(line, " "); fields.size() > 2)
            kept += Format("{} {} {}\n", fields[0], fields[1], fields[2]);
        }
        return kept;
      });
  return devices.empty() || Contains(devices + "\n", Format(" {}\n", device));
}

}  // namespace

std::optional<FileLock> ParseLockLine(std::string_view line) {
  // "1: POSIX ADVISORY WRITE 42 08:01:131 0 EOF". A waiter has "->" after the
  // number, and flock() locks do not stop libtpu.
  const auto fields = SplitList(line, " ");
  if (fields.size() < 6 || (fields[1] != "POSIX" && fields[1] != "OFDLCK"))
    return std::nullopt;
  const auto file = SplitList(fields[5], ":");
  if (file.size() != 3) return std::nullopt;
  std::array<uint64_t, 3> numbers{};
  for (size_t i = 0; i < numbers.size(); ++i)
    std::from_chars(file[i].data(), file[i].data() + file[i].size(), numbers[i],
                    i < 2 ? 16 : 10);
  return FileLock{ParseInt(fields[4]).value_or(0),
                  Format("{}:{}", numbers[0], numbers[1]), numbers[2]};
}

std::set<int> LockOwners(System& system) {
  const std::vector<FileInfo> files = StatLockFiles(system);
  if (files.empty()) return {};  // Reading /proc/locks can take 10 ms.
  const std::string locks =
      system.ReadText("/proc/locks", KeepLines([&](std::string_view line) {
                        const auto lock = ParseLockLine(line);
                        return lock && std::ranges::count(files, lock->inode,
                                                          &FileInfo::inode) > 0;
                      }));
  std::set<int> owners;
  for (const std::string_view line : SplitList(locks, "\n")) {
    const FileLock lock = ParseLockLine(line).value_or(FileLock{});
    for (const FileInfo& file : files) {
      if (file.inode == lock.inode &&
          (file.device == lock.device || !IsMountedDevice(system, file.device)))
        owners.insert(lock.pid);
    }
  }
  return owners;
}

}  // namespace tpuresolve::inline v1
