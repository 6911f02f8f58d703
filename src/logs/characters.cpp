#include "logs/characters.hpp"

#include <algorithm>
#include <vector>

#include "util/embedded.hpp"
#include "util/text.hpp"

namespace cuready::explain {
namespace {

constexpr std::string_view replacement_character = "\uFFFD";

/// The first byte value, and the number of values, in either half of a GB2312 character.
constexpr unsigned gb2312_first = 0xA1;
constexpr unsigned gb2312_columns = 94;

/// Windows-1252 from 0x80 to 0x9F. Above that it equals Unicode.
constexpr std::u16string_view windows_1252 = u"€�‚ƒ„…†‡ˆ‰Š‹Œ�Ž��‘’“”•–—˜™š›œ�žŸ";

std::size_t sequence_length(unsigned lead) {
  if (lead < 0x80) {
    return 1;
  }
  if (lead < 0xC2 || lead > 0xF4) {
    return 0;
  }
  if (lead < 0xE0) {
    return 2;
  }
  return lead < 0xF0 ? 3 : 4;
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    if (byte_of(text.front()) < 0x80) {
      text.remove_prefix(1);
      continue;
    }
    const std::size_t length = sequence_length(byte_of(text.front()));
    const auto continues = [](char byte) { return (byte_of(byte) & 0xC0U) == 0x80; };
    if (length == 0 || length > text.size() ||
        !std::ranges::all_of(text.substr(1, length - 1), continues)) {
      return false;
    }
    text.remove_prefix(length);
  }
  return true;
}

/// The characters of GB2312, the everyday part of GBK, in the order of their codes.
std::vector<std::string_view> load_gb2312() {
  std::vector<std::string_view> characters;
  for (std::string_view row : split_lines(embedded_file("data/encodings/gb2312.txt"))) {
    while (!row.empty()) {
      characters.push_back(row.substr(0, sequence_length(byte_of(row.front()))));
      row.remove_prefix(characters.back().size());
    }
  }
  return characters;
}

/// A Western quote or accent before a letter is also a valid GBK pair, so most pairs must lie in
/// GB2312, where both bytes are high.
bool looks_like_gbk(std::string_view line) {
  int balance = 0;
  for (std::size_t at = 0; at + 1 < line.size(); ++at) {
    if (byte_of(line[at]) >= 0x80) {
      balance += std::min(byte_of(line[at]), byte_of(line[at + 1])) >= gb2312_first ? 1 : -1;
      ++at;
    }
  }
  return balance > 0;
}

std::string_view gbk_character(unsigned lead, unsigned trail) {
  static const std::vector<std::string_view> characters = load_gb2312();
  const unsigned column = trail - gb2312_first;
  const std::size_t index = std::size_t{lead - gb2312_first} * gb2312_columns + column;
  return column < gb2312_columns && index < characters.size() ? characters[index]
                                                              : replacement_character;
}

std::string from_gbk(std::string_view line) {
  std::string text;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (byte_of(line[at]) < 0x80) {
      text += line[at];
    } else if (at + 1 < line.size()) {
      text += gbk_character(byte_of(line[at]), byte_of(line[at + 1]));
      ++at;
    }
  }
  return text;
}

std::string from_windows_1252(std::string_view line) {
  std::string text;
  for (const char character : line) {
    const unsigned byte = byte_of(character);
    const bool differs = byte >= 0x80 && byte < 0xA0;
    append_utf8(text, differs ? windows_1252[byte - 0x80] : static_cast<char16_t>(byte));
  }
  return text;
}

}  // namespace

void append_utf8(std::string& text, char16_t unit) {
  const unsigned code = unit;
  if (code < 0x80) {
    text += static_cast<char>(code);
  } else if (code < 0x800) {
    text += static_cast<char>(0xC0U | code >> 6U);
    text += static_cast<char>(0x80U | (code & 0x3FU));
  } else if (code < 0xD800 || code > 0xDFFF) {
    text += static_cast<char>(0xE0U | code >> 12U);
    text += static_cast<char>(0x80U | (code >> 6U & 0x3FU));
    text += static_cast<char>(0x80U | (code & 0x3FU));
  } else if (code < 0xDC00) {
    text += replacement_character;
  }
}

std::size_t character_start(std::string_view text, std::size_t at) {
  while (at > 0 && at < text.size() && (byte_of(text[at]) & 0xC0U) == 0x80) {
    --at;
  }
  return at;
}

std::string as_utf8(std::string_view line) {
  if (is_utf8(line)) {
    return std::string(line);
  }
  return looks_like_gbk(line) ? from_gbk(line) : from_windows_1252(line);
}

}  // namespace cuready::explain
