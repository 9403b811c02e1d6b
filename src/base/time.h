// Times as Google's APIs write them. Abseil's and the C library's functions
// take locks and read the environment, which a forked child cannot afford.

#ifndef TPURESOLVE_BASE_TIME_H_
#define TPURESOLVE_BASE_TIME_H_

#include <optional>
#include <string>
#include <string_view>

#include "tpuresolve/options.h"

namespace tpuresolve::inline v1 {

// RFC 3339, to whole seconds since the epoch.
std::optional<Seconds> ParseTime(const std::string& text);
std::string FormatTime(Seconds unix_time);  // "2026-12-01T10:00:00.100Z"

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_BASE_TIME_H_
