#include "util/windows_shell.hpp"

#include <algorithm>
#include <utility>

#include "util/text.hpp"

namespace cuready {
namespace {

/// Backslashes are literal unless a quote follows them, when each must be doubled.
std::string in_windows_quotes(std::string_view word, std::string_view inner_quote) {
  std::string quoted = "\"";
  std::size_t backslashes = 0;
  for (const char letter : word) {
    if (letter == '"') {
      quoted.append(backslashes, '\\').append(inner_quote);
    } else {
      quoted += letter;
    }
    backslashes = letter == '\\' ? backslashes + 1 : 0;
  }
  return quoted.append(backslashes, '\\') + '"';
}

}  // namespace

std::string windows_join(std::span<const std::string> words) {
  std::vector<std::string> quoted;
  for (const std::string& word : words) {
    const bool is_plain = !word.empty() && word.find_first_of(" \t\n\v\"") == std::string::npos;
    quoted.push_back(is_plain ? word : in_windows_quotes(word, R"(\")"));
  }
  return join(quoted, " ");
}

std::string cmd_quote(std::string_view word) {
  constexpr std::string_view plain =
      R"(abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789#$*+-./:?@\_)";
  if (!word.empty() && word.find_first_not_of(plain) == std::string_view::npos) {
    return std::string(word);
  }
  // cmd.exe knows no backslash escape, and a doubled quote leaves it still inside quotes.
  return replace_all(in_windows_quotes(word, R"("")"), "%",
                     "%" + std::string(percent_variable) + "%");
}

std::vector<std::string> cmd_line(std::string line) {
  return {"cmd.exe", "/d", "/e:on", "/v:off", "/s", "/c", std::move(line)};
}

bool is_cmd_line(std::span<const std::string> words) {
  return !words.empty() && std::ranges::equal(words, cmd_line(words.back()));
}

}  // namespace cuready
