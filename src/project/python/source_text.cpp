#include "project/python/source_text.hpp"

#include <algorithm>

#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::project {
namespace {

/// The offset of the quote that closes the string, or of the end of an unclosed one's line.
std::size_t closing_quote(std::string_view source, std::size_t offset, std::string_view quote) {
  while (offset < source.size() && !source.substr(offset).starts_with(quote) &&
         (quote.size() == 3 || source[offset] != '\n')) {
    offset += source[offset] == '\\' ? 2 : 1;
  }
  return std::min(offset, source.size());
}

std::string blanked_python(std::string_view source, bool keeps_strings) {
  std::string text(source);
  const auto blank = [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      text[index] = text[index] == '\n' ? '\n' : ' ';
    }
  };
  for (std::size_t start = source.find_first_of("#'\""); start != std::string_view::npos;) {
    std::size_t end = std::min(source.find('\n', start), source.size());
    if (source[start] == '#') {
      blank(start, end);
    } else {
      const std::string triple(3, source[start]);
      const std::size_t width = source.substr(start).starts_with(triple) ? 3 : 1;
      end = closing_quote(source, start + width, source.substr(start, width));
      if (width == 3 || !keeps_strings) {
        blank(start + width, end);
      }
      end += width;
    }
    start = source.find_first_of("#'\"", end);
  }
  return text;
}

}  // namespace

std::string without_python_comments(std::string_view source) {
  return blanked_python(source, true);
}

std::string python_code_alone(std::string_view source) {
  return blanked_python(source, false);
}

bool compiles_at_run_time(std::string_view source) {
  static const Regex qualified(R"(\bcpp_extension\.load(?:_inline)?\s*\()");
  static const Regex imported(
      R"(\bcpp_extension\s+import\s*(?:\([^)]*?|.*?)\b(load(?:_inline)?)\b(?:\s+as\s+(\w+))?)");
  static const Regex renamed(R"(\bcpp_extension\s+as\s+(\w+))");
  if (!contains(source, "cpp_extension")) {
    return false;
  }
  const std::string code = python_code_alone(source);
  const auto calls = [&](const std::string& callee) {
    return Regex(R"((?<![\w.]))" + callee + R"(\s*\()").search(code).has_value();
  };
  const auto alias = renamed.search(code);
  return qualified.search(code) ||
         (alias && calls(std::string((*alias)[1]) + R"(\.load(?:_inline)?)")) ||
         std::ranges::any_of(imported.search_all(code), [&](const Match& match) {
           return calls(match[2].empty() ? "load(?:_inline)?" : std::string(match[2]));
         });
}

}  // namespace cuready::project
