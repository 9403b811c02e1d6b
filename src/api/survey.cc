#include "tpuresolve/survey.h"

#include <string>
#include <utility>
#include <vector>

#include "base/findings.h"
#include "capture/open_session.h"
#include "survey/saved_reports.h"
#include "survey/ssh.h"

namespace tpuresolve::inline v1 {

absl::StatusOr<std::vector<HostReport>> LoadReports(
    const std::vector<std::string>& files) {
  return WithSession({}, [&](const Session& session) {
    return ReadReports(session.system, files);
  });
}

absl::StatusOr<Tpu> SurveyOverSsh(Tpu tpu, const SshOptions& ssh,
                                  const Options& options) {
  if (ssh.ssh.empty() || ssh.parallelism < 1)
    return Invalid("ssh needs a program and a parallelism of 1 or more.");
  ASSIGN_OR_RETURN(Comparison comparison,
                   WithSession(options, [&](const Session& session) {
                     return CompareOverSsh(session, tpu.workers, ssh);
                   }));
  tpu.host_groups = std::move(comparison.groups);
  tpu.findings.insert(tpu.findings.end(), comparison.findings.begin(),
                      comparison.findings.end());
  SortFindings(tpu.findings);
  if (HasError(tpu.findings)) tpu.passed = false;
  return tpu;
}

}  // namespace tpuresolve::inline v1
