// Lays text out for a terminal. Whatever goes in is escaped and wrapped.

#ifndef TPURESOLVE_REPORT_PAGE_H_
#define TPURESOLVE_REPORT_PAGE_H_

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.h"
#include "tpuresolve/report.h"

namespace tpuresolve::inline v1 {

// The values are the terminal's own codes.
enum class Ink {
  kPlain = 0,
  kBold = 1,
  kDim = 2,
  kRed = 31,
  kGreen = 32,
  kYellow = 33,
  kCyan = 36
};

struct Cell {
  std::string text;
  Ink ink = Ink::kPlain;
};

class Page {
 public:
  explicit Page(const TextStyle& style);

  size_t width() const { return width_; }

  void Paragraph(std::string_view text, Ink ink = Ink::kPlain,
                 size_t indent = 0);
  // A label, and a value that hangs at `column`.
  void Field(const Cell& label, const Cell& value, size_t column = 14);
  // A shell line, wrapped so that it can still be pasted.
  void ShellLine(std::string_view command, size_t indent);
  // The last column wraps. With no room for that, each row becomes fields.
  void Table(const Strings& headers, std::vector<std::vector<Cell>> rows);
  // A line that the caller has fitted to the width.
  void Line(std::string_view text, Ink ink = Ink::kPlain);
  // One blank line between parts.
  void Gap();

  std::string Text() &&;

 private:
  std::string Painted(std::string_view text, Ink ink) const;
  void Hang(std::string lead, size_t column, const Cell& value);

  bool color_;
  size_t width_;
  std::string text_;
};

}  // namespace tpuresolve::inline v1

#endif  // TPURESOLVE_REPORT_PAGE_H_
