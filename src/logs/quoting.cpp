#include "logs/quoting.hpp"

#include <optional>

#include "util/charset.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::explain {
namespace {

struct Escape {
  std::size_t length = 0;
  std::string meaning;
};

/// Reads the escape at the start of `text`, which is a backslash.
std::optional<Escape> read_escape(std::string_view text) {
  constexpr std::string_view letters = R"(nrt"'\/)";
  constexpr std::string_view meanings = "\n\r\t\"'\\/";
  const char letter = text.size() > 1 ? text[1] : ' ';
  if (const std::size_t index = letters.find(letter); index != std::string_view::npos) {
    return Escape{.length = 2, .meaning = std::string(1, meanings[index])};
  }
  const std::size_t length = letter == 'u' ? 6 : 4;
  const auto code = (letter == 'u' || letter == 'x') && text.size() >= length
                        ? parse_integer<unsigned>(text.substr(2, length - 2), 16)
                        : std::nullopt;
  if (!code) {
    return std::nullopt;
  }
  const std::string unit = {static_cast<char>(*code & 0xFFU), static_cast<char>(*code >> 8U)};
  return Escape{.length = length,
                .meaning = letter == 'x' ? unit.substr(0, 1) : convert_to_utf8(unit, "UTF-16LE")};
}

}  // namespace

bool holds_quoted_text(std::string_view line) {
  std::size_t at = line.find('\\');
  if (at == std::string_view::npos ||
      line.substr(0, at).find_first_of("\"'") == std::string_view::npos) {
    return false;
  }
  bool is_telling = false;
  while (at != std::string_view::npos) {
    const auto escape = read_escape(line.substr(at));
    const bool follows_drive =
        at >= 3 && line[at - 1] == ':' && contains("\"' ", line.substr(at - 3, 1));
    if (!escape || (follows_drive && escape->meaning != "\\")) {
      return false;
    }
    is_telling = is_telling || contains(R"(n"'u)", line.substr(at + 1, 1));
    at = line.find('\\', at + escape->length);
  }
  return is_telling;
}

std::size_t opening_length(std::string_view line) {
  static const Regex opening(R"re(\A(?:[^\\]*"\s*:\s*\[?\s*"|[\s\[(]*b?["']))re");
  const auto match = opening.search(line);
  return match ? (*match)[0].size() : 0;
}

std::string unescape(std::string_view text) {
  std::string plain;
  for (std::size_t at = text.find('\\'); at != std::string_view::npos; at = text.find('\\')) {
    const Escape escape =
        read_escape(text.substr(at)).value_or(Escape{.length = 1, .meaning = "\\"});
    plain.append(text.substr(0, at)).append(escape.meaning);
    text.remove_prefix(at + escape.length);
  }
  return plain.append(text);
}

}  // namespace cuready::explain
