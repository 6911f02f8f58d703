#include "output/style.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "util/text.hpp"

namespace cuready {
namespace {

/// With fewer columns than this left, prose is not wrapped at all.
constexpr std::size_t least_room = 20;

struct MarkLook {
  std::string_view unicode;
  std::string_view ascii;
  int colour_code;
};

const MarkLook& look_of(Mark kind) {
  static constexpr std::array looks = {MarkLook{"✓", "+", 32}, MarkLook{"✗", "x", 31},
                                       MarkLook{"!", "!", 33}, MarkLook{"·", "-", 36}};
  return looks.at(static_cast<std::size_t>(kind));
}

std::string with_escape(bool enabled, int code, std::string_view text) {
  return enabled ? fmt::format("\x1b[{}m{}\x1b[0m", code, printable(text)) : printable(text);
}

/// The columns that valid UTF-8 takes on a terminal, by how much padding fmt gives it.
std::size_t width_of(std::string_view text) {
  return 2 * text.size() - fmt::formatted_size("{:{}}", text, text.size());
}

std::string broken_at_spaces(std::string_view line, std::size_t room) {
  std::string text;
  std::size_t used = 0;
  bool first = true;
  for (const std::string_view word : split(line, ' ')) {
    const std::size_t width = width_of(word);
    if (!std::exchange(first, false)) {
      const bool fits = width == 0 || used + 1 + width <= room;
      text += fits ? ' ' : '\n';
      used = fits ? used + 1 : 0;
    }
    text += word;
    used += width;
  }
  return text;
}

}  // namespace

Mark mark_of(Severity severity) {
  if (severity == Severity::error) {
    return Mark::error;
  }
  return severity == Severity::warning ? Mark::warning : Mark::note;
}

std::string Style::mark(Mark kind) const {
  return tinted(kind, unicode ? look_of(kind).unicode : look_of(kind).ascii);
}

std::string Style::tinted(Mark kind, std::string_view text) const {
  return with_escape(colour, look_of(kind).colour_code, text);
}

std::string Style::bold(std::string_view text) const {
  return with_escape(colour, 1, text);
}

std::string Style::dim(std::string_view text) const {
  return with_escape(colour, 2, text);
}

std::string Style::wrapped(std::string_view text, std::size_t indent) const {
  const std::string safe = printable(text);
  std::vector<std::string> lines;
  for (const std::string_view line : split(safe, '\n')) {
    lines.push_back(columns < indent + least_room ? std::string(line)
                                                  : broken_at_spaces(line, columns - indent));
  }
  return replace_all(join(lines, "\n"), "\n", "\n" + std::string(indent, ' '));
}

bool Style::has_room_for(std::string_view text, std::size_t indent) const {
  const std::size_t line_end = text.rfind('\n');
  const std::size_t width = line_end == std::string_view::npos
                                ? indent + width_of(text)
                                : width_of(text.substr(line_end + 1));
  return columns < indent + least_room || width <= columns;
}

std::string format_table(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i + 1 < row.size(); ++i) {
      widths[i] = std::max(widths[i], width_of(printable(row[i])));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string cell = printable(row[i]);
      line += cell + std::string(widths[i] - std::min(widths[i], width_of(cell)) + 2, ' ');
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + "\n";
  }
  return text;
}

}  // namespace cuready
