#ifndef TPURESOLVE_GKE_LINT_H_
#define TPURESOLVE_GKE_LINT_H_

#include <string>
#include <string_view>
#include <utility>

#include "gke/facts.h"
#include "system/shared_library.h"
#include "tpuresolve/gke.h"

namespace tpuresolve::inline v1 {

// Reads all the files first, since a Service may be in another than its Job.
class Linter {
 public:
  explicit Linter(LoadGuard guard) : guard_(std::move(guard)) {}

  absl::Status Read(const std::string& file, std::string_view text);
  absl::StatusOr<LintReport> Judge(const LintOptions& options) &&;

 private:
  LoadGuard guard_;
  ManifestFacts facts_;
  LintReport report_;
};

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_GKE_LINT_H_
