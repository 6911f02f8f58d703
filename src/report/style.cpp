#include "report/style.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "util/text.hpp"

namespace cuready {
namespace {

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

std::string format_table(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i + 1 < row.size(); ++i) {
      widths[i] = std::max(widths[i], row[i].size());
    }
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t i = 0; i < row.size(); ++i) {
      line += fmt::format("{:<{}}  ", printable(row[i]), widths[i]);
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text += line + "\n";
  }
  return text;
}

}  // namespace cuready
