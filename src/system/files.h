// The live file system and process table.

#ifndef TPURESOLVE_SYSTEM_FILES_H_
#define TPURESOLVE_SYSTEM_FILES_H_

#include <optional>
#include <string>

#include "system/deadline.h"
#include "system/system.h"

namespace tpuresolve::inline v1 {

// Refuses a file past kMaxInputBytes. Pipes are welcome, so that a shell's
// <(...) works, but one that stays silent until the deadline is an error.
absl::StatusOr<std::string> ReadLiveFile(const std::string& path,
                                         const Deadline& deadline);

Strings ListLiveFolder(const std::string& path);
std::optional<std::string> ReadLiveLink(const std::string& path);
std::optional<FileInfo> StatLiveFile(const std::string& path);

// Reads the links in /proc/*/fd and follows none: a stat through one could
// block on a dead network mount.
OpenFiles ScanDescriptors(const Strings& paths, const Deadline& deadline);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_SYSTEM_FILES_H_
