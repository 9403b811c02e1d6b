// Finds many fixed texts in a stream, whatever their letter case and whatever
// colour codes lie inside them.

#ifndef TPURESOLVE_DOCTOR_LOG_SCANNER_H_
#define TPURESOLVE_DOCTOR_LOG_SCANNER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"

namespace tpuresolve::inline v1 {

class LogScanner {
 public:
  struct Hit {
    int64_t first_line = 0;  // From 1.
    int64_t last_line = 0;
    int64_t lines = 0;
  };

  // Each text has 8 to 255 bytes.
  explicit LogScanner(const Strings& texts);

  // The next piece of the stream, which this overwrites.
  void Feed(std::span<char> piece);
  // One for each text.
  const std::vector<Hit>& hits() const { return hits_; }

 private:
  enum class Escape { kOutside, kBegun, kInside };

  std::string_view WithoutColours(std::span<char> piece);
  // Only matches that cross or lie past `fresh` count, and none that starts at
  // or past `stop`. `line` is that of the text's start.
  void Search(std::string_view text, size_t fresh, size_t stop, int64_t line);

  Strings texts_;  // In lower case.
  size_t shortest_ = 255;
  size_t longest_ = 0;
  // By the hash of a few bytes: how far the window may move on.
  std::vector<uint8_t> skips_;
  // Texts, by the hash that gives 0.
  std::multimap<size_t, size_t> candidates_;
  std::vector<Hit> hits_;
  std::string tail_;  // What a text that began in the last piece would need.
  int64_t line_ = 1;
  Escape escape_ = Escape::kOutside;
};

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_DOCTOR_LOG_SCANNER_H_
