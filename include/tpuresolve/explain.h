// What went wrong in a failed job's log, and which cause holds on this host.

#ifndef TPURESOLVE_EXPLAIN_H_
#define TPURESOLVE_EXPLAIN_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "tpuresolve/options.h"
#include "tpuresolve/tpu.h"

namespace tpuresolve::inline v1 {

enum class Verdict { kHolds, kUnknown, kRuledOut };

struct PossibleCause {
  std::string description;
  std::string advice;
  Verdict verdict = Verdict::kUnknown;
  std::optional<std::string> finding;  // The code that would confirm it.
};

enum class MatchKind {
  kFailure,
  kAftermath,  // Follows from a failure, here or on another host.
  kNotice,     // Often harmless.
};

// A known error text. The log's own lines are never copied.
struct LogMatch {
  std::string text;
  MatchKind kind = MatchKind::kFailure;
  std::optional<std::string> file;
  int64_t line = 0;                   // Of its first occurrence, from 1.
  int64_t count = 0;                  // Of the lines that have it.
  std::vector<PossibleCause> causes;  // Those that hold come first.
};

struct Explanation {
  std::vector<std::string> files;  // What was read.
  std::vector<LogMatch> matches;   // The first failure leads.
  std::vector<Finding> findings;   // Those of the host that confirm a cause.
};

// The host is the one that `options` mean: this one, or a capture.
absl::StatusOr<Explanation> Explain(std::string_view log,
                                    const Options& options = {});

// The same for a file of any size. "-" is standard input, and an empty path
// means libtpu's newest logs.
absl::StatusOr<Explanation> ExplainFile(const std::string& path,
                                        const Options& options = {});

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_EXPLAIN_H_
