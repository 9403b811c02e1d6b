// From the texts found in a log to their causes on a host.

#ifndef TPURESOLVE_DOCTOR_EXPLAIN_H_
#define TPURESOLVE_DOCTOR_EXPLAIN_H_

#include <optional>
#include <string>
#include <vector>

#include "doctor/log_scanner.h"
#include "doctor/signatures.h"
#include "system/session.h"

namespace tpuresolve::inline v1 {

class LogReview {
 public:
  LogScanner NewScanner() const { return LogScanner(texts_); }
  void Take(const LogScanner& scanner, const std::optional<std::string>& file);

  // Examines the host, if anything was found.
  Explanation Explain(const Session& session) const;

 private:
  struct Found {
    LogMatch match;
    const Signature* signature;
  };

  std::vector<Signature> signatures_ = Signatures();
  std::vector<const Signature*> owners_;  // Of each text.
  Strings texts_ = ListTexts();
  Strings files_;
  std::vector<Found> found_;

  Strings ListTexts();
};

// The logs of libtpu's latest start: one for each of its processes.
absl::StatusOr<Strings> NewestLogs(System& system);

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_DOCTOR_EXPLAIN_H_
