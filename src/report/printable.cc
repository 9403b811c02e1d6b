#include "report/printable.h"

#include <array>
#include <bit>
#include <cstddef>
#include <string>
#include <string_view>

#include "base/format.h"

namespace tpuresolve::inline v1 {
namespace {

struct Character {
  size_t size = 1;
  char32_t code = 0;  // 0 for a byte that starts no valid sequence.
};

Character FirstCharacter(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return {1, lead};
  const auto size = static_cast<size_t>(std::countl_one(lead));
  if (size < 2 || size > 4 || size > text.size()) return {};
  char32_t code = lead & (0x7FU >> size);
  for (const char byte : text.substr(1, size - 1)) {
    if ((byte & 0xC0) != 0x80) return {};
    code = code << 6 | (static_cast<unsigned char>(byte) & 0x3FU);
  }
  constexpr std::array<char32_t, 5> kLeastOfSize = {0, 0, 0x80, 0x800, 0x10000};
  const bool valid = code >= kLeastOfSize[size] && code <= 0x10FFFF &&
                     (code < 0xD800 || code > 0xDFFF);
  return valid ? Character{size, code} : Character{};
}

bool IsControl(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code <= 0x9F) ||
         (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

size_t CellsOf(char32_t code) {
  constexpr char32_t kFirstEastAsian = 0x2E80;
  return code >= kFirstEastAsian ? 2 : 1;
}

}  // namespace

std::string Printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const Character character = FirstCharacter(text);
    for (const char byte : text.substr(0, character.size)) {
      if (IsControl(character.code)) {
        shown += Format("\\x{:02x}", static_cast<unsigned char>(byte));
      } else {
        shown += byte;
      }
    }
    text.remove_prefix(character.size);
  }
  return shown;
}

size_t DisplayWidth(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    const Character character = FirstCharacter(text);
    width += CellsOf(character.code);
    text.remove_prefix(character.size);
  }
  return width;
}

std::string_view FitPrefix(std::string_view text, size_t width) {
  size_t end = 0;
  while (end < text.size()) {
    const Character character = FirstCharacter(text.substr(end));
    if (CellsOf(character.code) > width) break;
    width -= CellsOf(character.code);
    end += character.size;
  }
  return text.substr(0, end);
}

}  // namespace tpuresolve::inline v1
