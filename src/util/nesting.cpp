#include "util/nesting.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

namespace cuready {
namespace {

tl::unexpected<Error> beyond_limit(std::string_view text, std::size_t offset, std::size_t limit,
                                   std::string_view what) {
  return failure(ErrorKind::unrecognised,
                 fmt::format("{}: more than {} {}, which is beyond cuready's limit",
                             std::ranges::count(text.substr(0, offset), '\n') + 1, limit, what));
}

/// The offset of the last byte of the string whose `quote` stands at `offset`.
std::size_t quoted_text_end(std::string_view text, std::size_t offset, std::string_view quote) {
  for (offset += quote.size(); offset < text.size(); ++offset) {
    if (text.substr(offset).starts_with(quote)) {
      return offset + quote.size() - 1;
    }
    offset += text[offset] == '\\' && quote.front() == '"' ? 1 : 0;
  }
  return text.size();
}

std::size_t toml_string_end(std::string_view text, std::size_t offset) {
  const std::string triple(3, text[offset]);
  if (!text.substr(offset).starts_with(triple)) {
    return quoted_text_end(text, offset, text.substr(offset, 1));
  }
  // Quotes right before the closing three are part of the string.
  const std::size_t end = quoted_text_end(text, offset, triple);
  return std::min(text.find_first_not_of(text[offset], end), text.size()) - 1;
}

}  // namespace

Result<void> check_toml_nesting(std::string_view text) {
  std::size_t dots = 0;
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    const char byte = text[offset];
    if (byte == '"' || byte == '\'') {
      offset = toml_string_end(text, offset);
    } else if (byte == '#') {
      offset = std::min(text.find('\n', offset), text.size());
    } else if (byte == '.' && ++dots > most_toml_dots) {
      return beyond_limit(text, offset, most_toml_dots, "dots in keys and numbers");
    }
  }
  return {};
}

}  // namespace cuready
