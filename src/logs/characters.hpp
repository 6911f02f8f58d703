#pragma once

#include <string>
#include <string_view>

namespace cuready::explain {

constexpr unsigned byte_of(char character) {
  return static_cast<unsigned char>(character);
}

/// Appends one UTF-16 unit. A surrogate pair, which no tool's message needs, becomes one U+FFFD.
void append_utf8(std::string& text, char16_t unit);

/// Where the UTF-8 character that covers `at` begins.
std::size_t character_start(std::string_view text, std::size_t at);

/// One line as UTF-8, whether it was saved in UTF-8, GBK or Windows-1252.
std::string as_utf8(std::string_view line);

}  // namespace cuready::explain
