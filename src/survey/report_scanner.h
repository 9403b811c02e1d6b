// Finds reports in a stream of text, as people collect them: among the lines of
// a log, and behind prefixes that tell several hosts' lines apart.

#ifndef TPURESOLVE_SURVEY_REPORT_SCANNER_H_
#define TPURESOLVE_SURVEY_REPORT_SCANNER_H_

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "tpuresolve/tpu.h"

namespace tpuresolve::inline v1 {

class ReportScanner {
 public:
  // Gets each report, or why one cannot be read, and the prefix of its lines.
  // The error reads well after "The file NAME".
  using Take =
      std::function<void(absl::StatusOr<Tpu> report, std::string_view prefix)>;

  explicit ReportScanner(Take take) : take_(std::move(take)) {}

  // After an error, nothing more of this text can be read.
  absl::Status Feed(std::string_view piece);
  void Finish();

 private:
  // How many words a line's prefix has, and those that are not times.
  using Source = std::pair<size_t, std::string>;

  // A JSON object whose end is still to come.
  struct OpenObject {
    std::string text = "{";
    size_t line = 0;
    int depth = 1;
    bool is_ours = false;  // It has the key "schema", with a number.
  };

  void ReadLine(std::string_view line);
  std::optional<Source> TakeOpenSource(std::string_view& line);
  void Scan(const Source& source, std::string_view text);
  bool Extend(const Source& source, OpenObject& object, std::string_view& text);
  void Close(const Source& source, const OpenObject& object);
  void Abandon(const Source& source, const OpenObject& object);
  void NotePiece(std::string_view text, size_t line);

  Take take_;
  std::string unended_line_;
  size_t line_ = 0;
  std::map<Source, OpenObject> open_;
  std::set<size_t, std::greater<>> prefix_lengths_;
  std::optional<Source> just_opened_;
  bool in_piece_ = false;  // Of a report, which has been told of.
};

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_SURVEY_REPORT_SCANNER_H_
