#include "survey/report_scanner.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "base/json.h"
#include "base/limits.h"
#include "base/status.h"
#include "base/text.h"
#include "report/document.h"

namespace tpuresolve::inline v1 {

namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr size_t kMostPrefixWords = 8;
constexpr std::string_view kHasColour = "has a terminal's colour codes in it";
constexpr std::string_view kSchemaKey = "\"schema\"";

std::string_view SkipBlanks(std::string_view text) {
  return text.substr(std::min(text.find_first_not_of(" \t\r"), text.size()));
}

bool StartsWithDigit(std::string_view text) {
  return !text.empty() &&
         absl::ascii_isdigit(static_cast<unsigned char>(text.front()));
}

bool HasClockTime(std::string_view word) {
  const size_t colon = word.find(':');
  return colon != kNowhere && colon + 4 < word.size() &&
         StartsWithDigit(word.substr(colon + 1)) && word[colon + 3] == ':';
}

// Takes up to `most` words off the front of `line`.
std::pair<size_t, std::string> TakePrefix(std::string_view& line, size_t most) {
  std::pair<size_t, std::string> source;
  for (; source.first < most && !(line = SkipBlanks(line)).empty();
       ++source.first) {
    const std::string_view word = line.substr(0, line.find_first_of(" \t"));
    if (!HasClockTime(word)) source.second.append(word).append(" ");
    line.remove_prefix(word.size());
  }
  return source;
}

size_t FindObjectStart(std::string_view text) {
  size_t at = text.find('{');
  for (; at != kNowhere; at = text.find('{', at + 1)) {
    const std::string_view rest = SkipBlanks(text.substr(at + 1));
    if (rest.empty() || rest.starts_with('"')) break;
  }
  return at;
}

// Of the string that `text` starts with; strings do not span lines.
size_t QuotedLength(std::string_view text) {
  size_t at = 1;
  while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2U : 1U;
  return std::min(at + 1, text.size());
}

bool StartsWithSchema(std::string_view text) {
  if (!text.starts_with(kSchemaKey)) return false;
  text = SkipBlanks(text.substr(kSchemaKey.size()));
  return text.starts_with(':') && StartsWithDigit(SkipBlanks(text.substr(1)));
}

// A line of a log, which has come between two lines of a report.
bool IsProse(std::string_view line) {
  return !line.empty() &&
         absl::ascii_isalpha(static_cast<unsigned char>(line.front())) &&
         !line.starts_with("true") && !line.starts_with("false") &&
         !line.starts_with("null") && line.find_first_of("\"{}") == kNowhere;
}

// A key that every report has and no log would, however it is quoted.
bool HasReportKey(std::string_view text) {
  return Contains(text, "process_hosts\"") ||
         Contains(text, "process_hosts\\") || Contains(text, "process_hosts'");
}

bool IsOfReportEnd(std::string_view line) {
  return Contains(line, "\"findings\":") || Contains(line, "\"fix\":") ||
         Contains(line, "\"subject\":");
}

}  // namespace

absl::Status ReportScanner::Feed(std::string_view piece) {
  if (line_ == 0 && unended_line_.empty()) {
    if (const std::string why = WhyNotText(piece); !why.empty())
      return Invalid("{}", why);
  }
  for (size_t end = 0; (end = piece.find('\n')) != kNowhere;
       piece.remove_prefix(end + 1)) {
    if (unended_line_.empty()) {
      ReadLine(piece.substr(0, end));
    } else {
      ReadLine(std::exchange(unended_line_, {}).append(piece.substr(0, end)));
    }
  }
  unended_line_ += piece;
  if (unended_line_.size() > kMaxInputBytes)
    return Invalid("has a line that is longer than the limit of {} MiB",
                   kMaxInputBytes >> 20);
  size_t held = 0;
  for (const auto& [source, object] : open_)
    held += sizeof(object) + source.second.size() + object.text.size();
  if (held <= kMaxInputBytes) return absl::OkStatus();
  return Invalid(
      "has unfinished or interleaved reports past the limit of {} MiB; collect "
      "them one after another",
      kMaxInputBytes >> 20);
}

void ReportScanner::Finish() {
  ReadLine(std::exchange(unended_line_, {}));
  for (const auto& [source, object] : std::exchange(open_, {}))
    Abandon(source, object);
}

void ReportScanner::ReadLine(std::string_view line) {
  ++line_;
  line = Trim(line);
  if (line.empty()) return;
  if (const std::optional<Source> source = TakeOpenSource(line))
    return Scan(*source, line);
  const size_t start = FindObjectStart(line);
  std::string_view prefix = line.substr(0, start == kNowhere ? 0 : start);
  Scan(TakePrefix(prefix, kMostPrefixWords), line);
}

// The open object that `line` goes on with, if any; `line` loses its prefix.
std::optional<ReportScanner::Source> ReportScanner::TakeOpenSource(
    std::string_view& line) {
  const std::optional<Source> newest = std::exchange(just_opened_, {});
  for (const size_t words : prefix_lengths_) {
    std::string_view rest = line;
    Source source = TakePrefix(rest, words);
    if (!open_.contains(source)) continue;
    line = SkipBlanks(rest);
    return source;
  }
  // What stood before an opening brace may have been a banner, in whole or
  // part.
  const size_t quote = line.find('"');
  if (!newest || quote == kNowhere || Contains(line.substr(0, quote), "{"))
    return std::nullopt;
  std::string_view prefix = line.substr(0, quote);
  Source source = TakePrefix(prefix, kMostPrefixWords);
  if (!newest->second.starts_with(source.second)) return std::nullopt;
  auto entry = open_.extract(*newest);
  entry.key() = source;
  open_.insert(std::move(entry));
  prefix_lengths_.insert(source.first);
  line.remove_prefix(quote);
  return source;
}

void ReportScanner::Scan(const Source& source, std::string_view text) {
  constexpr size_t kLongestStranger = size_t{1} << 20;
  auto entry = open_.find(source);
  if (entry != open_.end()) {
    const OpenObject& object = entry->second;
    if (IsProse(text) && object.is_ours) return;
    // A stray brace in a log must not swallow what follows.
    if (!object.is_ours &&
        (object.text.size() > kLongestStranger || IsProse(text) ||
         (object.text == "{\n" && !text.starts_with('"')))) {
      Abandon(source, object);
      open_.erase(std::exchange(entry, open_.end()));
    }
  }
  while (true) {
    if (entry == open_.end()) {
      const size_t start = FindObjectStart(text);
      const std::string_view outside = text.substr(0, start);
      if (HasReportKey(outside) || IsOfReportEnd(outside))
        NotePiece(outside, line_);
      if (start == kNowhere) return;
      text.remove_prefix(start + 1);
      entry = open_.emplace(source, OpenObject{.line = line_}).first;
      prefix_lengths_.insert(source.first);
    }
    if (!Extend(source, entry->second, text)) break;
    Close(source, entry->second);
    open_.erase(std::exchange(entry, open_.end()));
  }
  if (entry->second.text == "{\n") just_opened_ = source;
}

// Moves text into `object`. True if that has ended.
bool ReportScanner::Extend(const Source& source, OpenObject& object,
                           std::string_view& text) {
  while (object.depth > 0 && !(text = SkipBlanks(text)).empty()) {
    if (StartsWithSchema(text)) {
      // A report begins here, whatever was open.
      if (object.is_ours || Trim(object.text).ends_with('{')) {
        Abandon(source, object);
        object = {.line = Trim(object.text) == "{" ? object.line : line_};
      }
      object.is_ours = true;
    }
    size_t length = std::max<size_t>(text.find_first_of("\"{}"), 1);
    if (text.front() == '"') length = QuotedLength(text);
    if (text.front() == '{') ++object.depth;
    if (text.front() == '}') --object.depth;
    length = std::min(length, text.size());
    object.text += text.substr(0, length);
    text.remove_prefix(length);
  }
  object.text += '\n';
  return object.depth == 0;
}

void ReportScanner::Close(const Source& source, const OpenObject& object) {
  if (!object.is_ours) return Abandon(source, object);
  const absl::StatusOr<Json> json = ParseJsonObject(object.text);
  // Another command's document.
  if (json.ok() && !json->contains("architecture") &&
      !Member(*json, "error").is_object() && !HasReportKey(object.text))
    return;
  in_piece_ = !json.ok();
  if (!json.ok()) {
    return take_(
        Invalid("has a report, from line {}, that {}; other output may be "
                "interleaved with it",
                object.line,
                Contains(object.text, "\x1b") ? std::string(kHasColour)
                                              : Message(json.status())),
        source.second);
  }
  take_(DecodeReport(*json), source.second);
}

void ReportScanner::Abandon(const Source& source, const OpenObject& object) {
  if (object.is_ours) {
    take_(Invalid("has a report, from line {}, that is not valid JSON: it is "
                  "cut short, or interleaved with another",
                  object.line),
          source.second);
  } else if (HasReportKey(object.text) ||
             (Contains(object.text, "\"fix\":") &&
              Contains(object.text, "\"severity\":"))) {
    NotePiece(object.text, object.line);
  }
}

void ReportScanner::NotePiece(std::string_view text, size_t line) {
  if (std::exchange(in_piece_, true)) return;
  std::string_view cause =
      "lacks its start, or is interleaved with other output (`kubectl logs -l` "
      "needs --tail=-1)";
  if (Contains(text, "\x1b")) {
    cause = kHasColour;
  } else if (Contains(text, "process_hosts\\")) {
    cause = "is quoted inside a JSON log entry; take the text out with `jq -r`";
  } else if (Contains(text, kSchemaKey)) {
    cause = "has no number at \"schema\"";
  } else if (Contains(text, "process_hosts'")) {
    cause = "is a printed Python value, and not JSON";
  }
  take_(Invalid("has a report, near line {}, that {}", line, cause), "");
}

}  // namespace tpuresolve::inline v1
