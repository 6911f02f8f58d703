#include "logs/prefixes.hpp"

#include <algorithm>
#include <array>

namespace cuready::explain {
namespace {

/// In a shape, `9` stands for one digit, `N` for a run of digits, `T` for a run of the characters
/// of a date or time, and `W` for a word. Regular expressions would cost too much on every line.
constexpr auto prefix_shapes = std::to_array<std::string_view>({
    // Mail, Markdown, and the frames that Python's tools draw.
    ">",
    "│",
    "| ",
    "E   ",
    // Time stamps.
    "9999-99-99T ",
    "9999-99-99 99:99:T ",
    "99:99:T ",
    "[99:T]",
    "[9999-T]",
    "[9999-99-99 T]",
    // Docker's build steps and their seconds, Compose's services, and Cloud Build.
    "#N N.N ",
    "#N ",
    "9.999 ",
    "99.99 ",
    "999.9 ",
    "Step #N: ",
    // MSBuild's projects.
    "N>",
    "N:N>",
    // Editors, launchers and package managers.
    "##[error]",
    "##[warning]",
    "[build] ",
    "[cmake] ",
    "[rankN]: ",
    "[stderr] ",
    "[stdout] ",
    "(W pid=N) ",
    "cargo:warning=",
    "npm ERR! ",
    "npm error ",
    "remote: ",
});

/// Apart from the others, because it is the only one that may start with any letter.
constexpr std::string_view compose_shape = "W | ";

bool is_digit(char character) {
  return character >= '0' && character <= '9';
}

bool fits_run(char symbol, char character) {
  if (is_digit(character)) {
    return true;
  }
  if (symbol == 'T') {
    return std::string_view("TZ:.,+-").find(character) != std::string_view::npos;
  }
  const char lower = static_cast<char>(character | ('a' - 'A'));
  return symbol == 'W' && ((lower >= 'a' && lower <= 'z') || character == '_' || character == '-');
}

/// The length of the start of `text` that has `shape`, or 0.
std::size_t shape_length(std::string_view shape, std::string_view text) {
  std::size_t at = 0;
  for (const char symbol : shape) {
    const std::size_t start = at;
    if (symbol == 'N' || symbol == 'T' || symbol == 'W' || symbol == ' ') {
      while (at < text.size() && (symbol == ' ' ? text[at] == ' ' : fits_run(symbol, text[at]))) {
        ++at;
      }
    } else if (at < text.size() && (symbol == '9' ? is_digit(text[at]) : symbol == text[at])) {
      ++at;
    }
    const bool line_ends_at_space = symbol == ' ' && at == text.size();
    if (at == start && !line_ends_at_space) {
      return 0;
    }
  }
  return at;
}

std::size_t prefix_length(std::string_view line) {
  const char first = line.front();
  for (const std::string_view shape : prefix_shapes) {
    const bool numeric = shape.front() == '9' || shape.front() == 'N';
    if (numeric ? is_digit(first) : shape.front() == first) {
      if (const std::size_t length = shape_length(shape, line)) {
        return length;
      }
    }
  }
  // GCC quotes source lines as "12 | code", and the number shows that they are not messages.
  return is_digit(first) ? 0 : shape_length(compose_shape, line);
}

}  // namespace

std::string_view without_prefixes(std::string_view line) {
  while (true) {
    line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
    const std::size_t length = line.empty() ? 0 : prefix_length(line);
    if (length == 0) {
      return line;
    }
    line.remove_prefix(length);
  }
}

}  // namespace cuready::explain
