#ifndef TPURESOLVE_SURVEY_SAVED_REPORTS_H_
#define TPURESOLVE_SURVEY_SAVED_REPORTS_H_

#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "system/system.h"
#include "tpuresolve/survey.h"

namespace tpuresolve::inline v1 {

// The reports in `text`, between which ssh, gcloud or kubectl may have printed
// lines of their own. A failed run becomes a report with that one finding.
absl::StatusOr<std::vector<Tpu>> ExtractReports(std::string_view text);

absl::StatusOr<std::vector<HostReport>> ReadReports(System& system,
                                                    const Strings& files);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_SURVEY_SAVED_REPORTS_H_
