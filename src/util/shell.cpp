#include "util/shell.hpp"

#include <array>
#include <vector>

#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// Whether a shell would take it for an assignment or a keyword, and not for a program.
bool is_syntax_at_start(std::string_view word) {
  constexpr auto keywords = std::to_array<std::string_view>(
      {"case", "coproc", "do", "done", "elif", "else", "esac", "fi", "for", "function", "if", "in",
       "select", "then", "until", "while"});
  return has(keywords, word) || (contains(word, "=") && !word.starts_with('-'));
}

}  // namespace

std::string shell_quote(std::string_view word) {
  constexpr std::string_view plain =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
  if (!word.empty() && word.find_first_not_of(plain) == std::string_view::npos) {
    return std::string(word);
  }
  return "'" + replace_all(word, "'", R"('\'')") + "'";
}

std::string shell_join(std::span<const std::string> words) {
  std::vector<std::string> quoted;
  for (const std::string& word : words) {
    quoted.push_back(shell_quote(word));
  }
  if (!words.empty() && quoted.front() == words.front() && is_syntax_at_start(words.front())) {
    quoted.front() = "'" + words.front() + "'";
  }
  return join(quoted, " ");
}

}  // namespace cuready
