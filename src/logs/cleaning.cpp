#include "logs/cleaning.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <utility>

#include "logs/prefixes.hpp"
#include "util/encoding.hpp"
#include "util/text.hpp"

namespace cuready::explain {
namespace {

constexpr unsigned byte_of(char character) {
  return static_cast<unsigned char>(character);
}

using Spelling = std::pair<std::string_view, std::string_view>;

constexpr auto folded_spellings = std::to_array<Spelling>({
    {"‘", "'"},
    {"’", "'"},
    {"“", "'"},
    {"”", "'"},
    {"„", "'"},
    {"«", "'"},
    {"»", "'"},
    {"´", "'"},
    {"：", ":"},
    {"，", ","},
    {"（", "("},
    {"）", ")"},
    {"\u3000", " "},
    {"â€˜", "'"},
    {"â€™", "'"},
    {"│", " "},
    {"\\\"", "'"},
    {"\\'", "'"},
    {"&quot;", "'"},
    {"&#39;", "'"},
    {"&lt;", "<"},
    {"&gt;", ">"},
    {"\"", "'"},
    {"`", "'"},
    // A quote that could not be decoded, and those of GBK in a line that looks Western.
    {"\uFFFD", "'"},
    {"¡®", "'"},
    {"¡¯", "'"},
    {"¡°", "'"},
    {"¡±", "'"},
});

constexpr auto invisible_marks = std::to_array<std::string_view>({"\uFEFF", "\u200B"});

/// The escape character, and how web pages show it.
constexpr auto escape_spellings = std::to_array<std::string_view>({"\x1B", "␛", "\uFFFD"});

/// Each byte as a skeleton has it, or 0 if it is left out.
constexpr auto skeleton_bytes = [] {
  std::array<char, 256> bytes{};
  for (unsigned byte = 0; byte < bytes.size(); ++byte) {
    bytes.at(byte) = static_cast<char>(byte >= 'A' && byte <= 'Z' ? byte + ('a' - 'A') : byte);
  }
  for (const char left_out : std::string_view(" '\"`\\")) {
    bytes.at(byte_of(left_out)) = 0;
  }
  return bytes;
}();

bool is_printable(char character) {
  return byte_of(character) - ' ' < 0x5F;
}

/// How much of the start of `text` is printable ASCII. It takes eight bytes at a time.
std::size_t printable_length(std::string_view text) {
  constexpr std::uint64_t each = 0x0101010101010101;
  std::size_t at = 0;
  for (std::uint64_t bytes = 0; at + sizeof bytes <= text.size(); at += sizeof bytes) {
    std::memcpy(&bytes, &text[at], sizeof bytes);
    if ((((bytes - each * ' ') | bytes | (bytes + each)) & each * 0x80) != 0) {
      break;
    }
  }
  while (at < text.size() && is_printable(text[at])) {
    ++at;
  }
  return at;
}

/// Whether a line holds several of the control characters that no terminal output has.
bool is_binary(std::string_view line) {
  const auto is_odd = [](char character) {
    return byte_of(character) < '\a' || (byte_of(character) >= 0x10 && byte_of(character) < 0x1B);
  };
  return std::ranges::count_if(line, is_odd) >= 3;
}

std::string ascii_of(std::string_view line) {
  std::string text(line.size(), ' ');
  std::size_t size = 0;
  for (const char character : line) {
    text[size] = character;
    size += is_printable(character) ? 1 : 0;
  }
  text.resize(size);
  return text;
}

/// The length of the colour code or terminal command that starts `text`, or 0.
std::size_t escape_length(std::string_view text) {
  if (text.starts_with("\x1B]")) {
    const std::size_t end = text.find_first_of("\a\\");
    return end == std::string_view::npos ? 2 : end + 1;
  }
  if (text.starts_with("\x1B(B")) {
    return 3;
  }
  for (const std::string_view escape : escape_spellings) {
    if (text.starts_with(escape) && text.substr(escape.size()).starts_with('[')) {
      const std::size_t last = text.find_first_not_of("0123456789;:?", escape.size() + 1);
      return last == std::string_view::npos ? text.size() : last + 1;
    }
  }
  const auto* mark = std::ranges::find_if(
      invisible_marks, [&](std::string_view candidate) { return text.starts_with(candidate); });
  return mark == invisible_marks.end() ? 0 : mark->size();
}

std::string without_controls(std::string_view line) {
  std::string text;
  text.reserve(line.size());
  while (true) {
    const std::size_t plain = printable_length(line);
    text += line.substr(0, plain);
    line.remove_prefix(plain);
    if (line.empty()) {
      return text;
    }
    const std::size_t skipped = escape_length(line);
    if (line.front() == '\t' || line.front() == '\r') {
      text += ' ';
    } else if (skipped == 0 && byte_of(line.front()) >= 0x80) {
      text += line.front();
    }
    line.remove_prefix(std::max<std::size_t>(skipped, 1));
  }
}

/// What the start of `text` is, and what it folds to.
Spelling next_spelling(std::string_view text) {
  const char first = text.front();
  if (byte_of(first) >= 0xC2 || first == '"' || first == '`' || first == '\\' || first == '&') {
    for (const Spelling& spelling : folded_spellings) {
      if (spelling.first.front() == first && text.starts_with(spelling.first)) {
        return spelling;
      }
    }
  }
  return {text.substr(0, 1), text.substr(0, 1)};
}

void append_folded_skeleton(std::string& skeleton, std::string_view folded) {
  const std::size_t start = skeleton.size();
  skeleton.resize(start + folded.size());
  char* const first = skeleton.data();
  char* end = first + start;
  for (const char character : folded) {
    const char kept = skeleton_bytes[byte_of(character)];
    *end = kept;
    end += kept == 0 ? 0 : 1;
  }
  skeleton.resize(static_cast<std::size_t>(end - first));
}

}  // namespace

void clean_line(std::string& line) {
  if (contains(line, "^[[")) {
    line = replace_all(line, "^[[", "\x1B[");
  }
  if (printable_length(line) < line.size()) {
    std::erase(line, '\0');
    line = is_binary(line) ? ascii_of(line)
                           : replace_all(without_controls(decode_text(line)), "\u00A0", " ");
  }
  const std::string_view printed = trim(without_prefixes(line));
  if (printed.empty()) {
    line.clear();
    return;
  }
  const auto start = static_cast<std::size_t>(printed.data() - line.data());
  line.resize(start + printed.size());
  line.erase(0, start);
}

std::string fold_punctuation(std::string_view line) {
  std::string folded(line.size(), ' ');
  std::size_t size = 0;
  for (char previous = 0; !line.empty();) {
    const auto [written, meant] = next_spelling(line);
    folded[size] = meant.front();
    size += meant.front() == ' ' && previous == ' ' ? 0 : 1;
    previous = meant.front();
    line.remove_prefix(written.size());
  }
  folded.resize(size);
  return folded;
}

void append_skeleton(std::string& skeleton, std::string_view line) {
  while (!line.empty()) {
    const std::size_t plain = std::min(printable_length(line), line.find('&'));
    append_folded_skeleton(skeleton, line.substr(0, plain));
    line.remove_prefix(plain);
    if (!line.empty()) {
      const auto [written, meant] = next_spelling(line);
      append_folded_skeleton(skeleton, meant);
      line.remove_prefix(written.size());
    }
  }
}

}  // namespace cuready::explain
