#include "doctor/log_scanner.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>

#include "absl/strings/ascii.h"

namespace tpuresolve::inline v1 {
namespace {

constexpr size_t kBlock = 4;
constexpr int kHashBits = 15;

// Of the block that ends before `end`. Letters hash alike in either case.
size_t HashBefore(const char* end) {
  uint32_t block = 0;
  std::memcpy(&block, end - kBlock, kBlock);
  return ((block | 0x20202020U) * 0x9E3779B1U) >> (32 - kHashBits);
}

int64_t CountLines(std::string_view text) {
  int64_t lines = 0;
  for (size_t at = 0; (at = text.find('\n', at)) != std::string_view::npos;
       ++at)
    ++lines;
  return lines;
}

// A paste from a web page has no-break spaces, which are these two bytes. The
// texts are ASCII, so each byte can be treated on its own.
std::span<char> WithPlainSpaces(std::span<char> piece) {
  const std::string_view text(piece.data(), piece.size());
  if (text.find('\xC2') == std::string_view::npos &&
      text.find('\xA0') == std::string_view::npos)
    return piece;
  std::ranges::replace(piece, '\xA0', ' ');
  return {piece.begin(), std::remove(piece.begin(), piece.end(), '\xC2')};
}

bool StartsWithFolded(std::string_view text, std::string_view lower) {
  return text.size() >= lower.size() &&
         std::equal(lower.begin(), lower.end(), text.begin(),
                    [](char wanted, char found) {
                      return wanted == absl::ascii_tolower(
                                           static_cast<unsigned char>(found));
                    });
}

}  // namespace

// Wu and Manber's method: a window as long as the shortest text moves along,
// and its last block says how far the next possible match is.
LogScanner::LogScanner(const Strings& texts) : hits_(texts.size()) {
  for (const std::string& text : texts) {
    texts_.push_back(Lower(text));
    shortest_ = std::min(shortest_, text.size());
    longest_ = std::max(longest_, text.size());
  }
  skips_.assign(size_t{1} << kHashBits,
                static_cast<uint8_t>(shortest_ - kBlock + 1));
  for (size_t index = 0; index < texts_.size(); ++index) {
    for (size_t end = kBlock; end <= shortest_; ++end) {
      uint8_t& skip = skips_[HashBefore(texts_[index].data() + end)];
      skip = std::min(skip, static_cast<uint8_t>(shortest_ - end));
    }
    candidates_.emplace(HashBefore(texts_[index].data() + shortest_), index);
  }
}

std::string_view LogScanner::WithoutColours(std::span<char> piece) {
  const std::string_view text(piece.data(), piece.size());
  size_t kept = 0;
  for (size_t at = 0; at < text.size();) {
    if (escape_ == Escape::kOutside) {
      const size_t next = std::min(text.find('\x1b', at), text.size());
      if (kept != at)
        std::memmove(piece.data() + kept, piece.data() + at, next - at);
      kept += next - at;
      if (next < text.size()) escape_ = Escape::kBegun;
      at = next + 1;
    } else if (const char byte = text[at]; escape_ == Escape::kBegun
                                               ? byte == '['
                                               : byte >= ' ' && byte <= '~') {
      escape_ = escape_ == Escape::kInside && byte >= '@' ? Escape::kOutside
                                                          : Escape::kInside;
      ++at;
    } else {
      escape_ = Escape::kOutside;
    }
  }
  return text.substr(0, kept);
}

void LogScanner::Search(std::string_view text, size_t fresh, size_t stop,
                        int64_t line) {
  const uint8_t* const skips = skips_.data();
  size_t counted = 0;
  for (size_t end = shortest_; end <= text.size();) {
    const size_t hash = HashBefore(text.data() + end);
    if (skips[hash] != 0) {
      end += skips[hash];
      continue;
    }
    const size_t start = end++ - shortest_;
    for (auto [next, last] = candidates_.equal_range(hash); next != last;
         ++next) {
      const std::string& wanted = texts_[next->second];
      if (start >= stop || start + wanted.size() <= fresh ||
          !StartsWithFolded(text.substr(start), wanted))
        continue;
      line += CountLines(text.substr(counted, start - counted));
      counted = start;
      Hit& hit = hits_[next->second];
      if (hit.lines == 0) hit.first_line = line;
      if (hit.last_line != line) ++hit.lines;
      hit.last_line = line;
    }
  }
}

void LogScanner::Feed(std::span<char> piece) {
  const std::string_view text = WithoutColours(WithPlainSpaces(piece));
  const size_t carried = tail_.size();
  const int64_t tail_line = line_ - CountLines(tail_);
  tail_.append(text.substr(0, longest_));
  Search(tail_, carried, carried, tail_line);
  Search(text, 0, text.size(), line_);
  line_ += CountLines(text);
  if (text.size() > longest_) tail_ = text.substr(text.size() - longest_);
  tail_.erase(0, tail_.size() - std::min(tail_.size(), longest_));
}

}  // namespace tpuresolve::inline v1
