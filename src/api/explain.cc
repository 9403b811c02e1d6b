#include "tpuresolve/explain.h"

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "capture/open_session.h"
#include "doctor/explain.h"
#include "system/chunks.h"

namespace tpuresolve::inline v1 {
namespace {

absl::Status ScanFile(const std::string& path, const Options& options,
                      LogReview& review) {
  LogScanner scanner = review.NewScanner();
  const absl::Status read = ReadInChunks(
      path, options, [&, first = true](std::span<char> piece) mutable {
        const std::string trouble =
            std::exchange(first, false)
                ? WhyNotText({piece.data(), piece.size()})
                : "";
        if (!trouble.empty()) return Invalid("{}.", trouble);
        scanner.Feed(piece);
        return absl::OkStatus();
      });
  if (!read.ok())
    return About(path == "-" ? "Standard input" : "The file " + path, read);
  review.Take(scanner, path == "-" ? std::nullopt : std::optional(path));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Explanation> Explain(std::string_view log,
                                    const Options& options) {
  constexpr size_t kPiece = size_t{1} << 16;
  LogReview review;
  LogScanner scanner = review.NewScanner();
  for (size_t at = 0; at < log.size(); at += kPiece) {
    std::string piece(log.substr(at, kPiece));
    scanner.Feed(piece);
  }
  review.Take(scanner, std::nullopt);
  return WithSession(
      options, [&](const Session& session) -> absl::StatusOr<Explanation> {
        return review.Explain(session);
      });
}

absl::StatusOr<Explanation> ExplainFile(const std::string& path,
                                        const Options& options) {
  return WithSession(
      options, [&](const Session& session) -> absl::StatusOr<Explanation> {
        Strings paths = {path};
        if (path.empty() && session.system.OffRecord() == nullptr)
          return WithCause(
              Cause::kArgument,
              Invalid("A capture holds no logs; name a file too."));
        if (path.empty()) {
          ASSIGN_OR_RETURN(paths, NewestLogs(session.system));
        }
        LogReview review;
        for (const std::string& each : paths)
          RETURN_IF_ERROR(ScanFile(each, options, review));
        return review.Explain(session);
      });
}

}  // namespace tpuresolve::inline v1
