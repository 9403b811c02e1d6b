#ifndef TPURESOLVE_SURVEY_SSH_H_
#define TPURESOLVE_SURVEY_SSH_H_

#include "system/session.h"
#include "tpuresolve/survey.h"

namespace tpuresolve::inline v1 {

// Runs `doctor` on each of `hosts`, and compares the reports.
absl::StatusOr<Comparison> CompareOverSsh(const Session& session,
                                          const Tpu& tpu,
                                          const SshOptions& ssh);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_SURVEY_SSH_H_
