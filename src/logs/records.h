// Logs that are documents: Cloud Logging's exports, and notebooks.

#ifndef TPURESOLVE_LOGS_RECORDS_H_
#define TPURESOLVE_LOGS_RECORDS_H_

#include <functional>
#include <string_view>

#include "absl/status/status.h"
#include "logs/line.h"
#include "system/shared_library.h"

namespace tpuresolve::inline v1 {

using TakeLine = std::function<absl::Status(const LogLine&)>;

enum class LogForm {
  kText,
  kJsonEntries,
  kYamlEntries,
  kCsvEntries,
  kNotebook
};

LogForm FormOfLog(std::string_view start);

// Hands over the lines of a whole document, oldest first.
absl::Status ReadRecords(LogForm form, std::string_view text,
                         const LoadGuard& guard, const TakeLine& take);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_LOGS_RECORDS_H_
