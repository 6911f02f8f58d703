#include "apply/startup_block.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "util/text.hpp"

namespace cuready {

std::optional<std::string> startup_block_in(std::string_view text) {
  const auto lines = split_lines(without_bom(text));
  const auto opening = std::ranges::find(lines, startup_marks.opening, trim);
  const auto closing = std::ranges::find(lines, startup_marks.closing, trim);
  if (opening >= closing || std::ranges::count(lines, startup_marks.opening, trim) != 1 ||
      std::ranges::count(lines, startup_marks.closing, trim) != 1) {
    return std::nullopt;
  }
  std::string body;
  for (auto line = opening + 1; line != closing; ++line) {
    body.append(*line).append("\n");
  }
  return body;
}

std::string with_startup_block_of(std::string_view text, std::string_view earlier) {
  const auto body = startup_block_in(earlier);
  std::string edited =
      with_marked_block(text, "", startup_marks, body.value_or("")).value_or(std::string(text));
  const std::string empty = fmt::format("{}\n{}\n", startup_marks.opening, startup_marks.closing);
  const std::size_t start = edited.find(empty);
  if (body || start == std::string::npos) {
    return edited;
  }
  // The blank line before the block came with it.
  const std::size_t blank = std::string_view(edited).substr(0, start).ends_with("\n\n") ? 1 : 0;
  return edited.erase(start - blank, empty.size() + blank);
}

}  // namespace cuready
