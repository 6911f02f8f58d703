#include "logs/passage.hpp"

#include <algorithm>
#include <array>

#include "logs/cleaning.hpp"
#include "util/encoding.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::explain {
namespace {

/// No console is so narrow that it would cut a shorter line.
constexpr std::size_t narrowest_console = 30;
constexpr auto console_widths = std::to_array<std::size_t>({79, 80, 119, 120});
constexpr std::size_t longest_quote = 280;

/// Which line breaks are taken to fall inside a word, and so are left out.
enum class Cuts : std::uint8_t { evident, none, possible };

/// Whether the line fills a console: one of a usual width, or one that another line fills too.
bool fills_console(std::span<const Line* const> lines, std::size_t index) {
  const std::size_t size = lines[index]->text.size();
  const auto as_long = [&](const Line* line) { return line->text.size() == size; };
  const auto longer = [&](const Line* line) { return line->text.size() > size; };
  return std::ranges::none_of(lines, longer) &&
         (has(console_widths, size) || std::ranges::count_if(lines, as_long) > 1);
}

bool is_cut(std::span<const Line* const> lines, std::size_t index, Cuts cuts) {
  if (lines[index]->number == lines[index + 1]->number) {
    return true;
  }
  if (cuts == Cuts::none || lines[index]->text.size() < narrowest_console) {
    return false;
  }
  return cuts == Cuts::possible || fills_console(lines, index);
}

std::string excerpt(std::string_view text, std::size_t position) {
  if (text.size() <= longest_quote) {
    return std::string(text);
  }
  const std::size_t lead = std::min(position, longest_quote / 2);
  const std::size_t start =
      character_start(text, std::min(position - lead, text.size() - longest_quote));
  const std::size_t end = character_start(text, start + longest_quote);
  return (start > 0 ? "..." : "") + std::string(text.substr(start, end - start)) +
         (end < text.size() ? "..." : "");
}

}  // namespace

std::vector<Passage> Passage::readings(std::span<const Line* const> lines, std::size_t focus) {
  std::vector<std::string> folded;
  for (const Line* line : lines) {
    folded.push_back(fold_punctuation(line->text));
  }
  std::vector<Passage> passages;
  for (const Cuts cuts : {Cuts::evident, Cuts::none, Cuts::possible}) {
    Passage passage;
    passage.lines_ = lines;
    passage.focus_ = focus;
    for (std::size_t index = 0; index < lines.size(); ++index) {
      passage.starts_.push_back(passage.text_.size());
      passage.text_ += folded[index];
      passage.text_ += index + 1 < lines.size() && is_cut(lines, index, cuts) ? "" : "\n";
    }
    const auto reads_alike = [&](const Passage& other) { return other.text_ == passage.text_; };
    if (std::ranges::none_of(passages, reads_alike)) {
      passages.push_back(std::move(passage));
    }
  }
  return passages;
}

std::vector<Match> Passage::matches(const Pattern& pattern) const {
  std::vector<Match> found = pattern.regex().search_all(text_);
  std::erase_if(found, [&](const Match& match) {
    return index_at(match.position) > focus_ || last_index(match) < focus_;
  });
  return found;
}

Line Passage::quote(const Match& match) const {
  const std::size_t first = index_at(match.position);
  std::size_t last = last_index(match);
  // CMake's heading and compilers' lists end in a colon, and say what matters on the next line.
  if (lines_[last]->text.ends_with(':') && last + 1 < lines_.size()) {
    ++last;
  }
  std::string text = lines_[first]->text;
  for (std::size_t index = first + 1; index <= last; ++index) {
    text += text_[starts_[index] - 1] == '\n' ? " " : "";
    text += lines_[index]->text;
  }
  return {.number = lines_[first]->number,
          .text = printable(excerpt(text, match.position - starts_[first])),
          .number_in_file = lines_[first]->number_in_file};
}

std::uint64_t Passage::last_line(const Match& match) const {
  return lines_[last_index(match)]->number;
}

std::size_t Passage::index_at(std::size_t position) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(starts_, position) - starts_.begin()) -
         1;
}

std::size_t Passage::last_index(const Match& match) const {
  const std::size_t last = match[0].find_last_not_of(" \n");
  return index_at(match.position + (last == std::string_view::npos ? 0 : last));
}

}  // namespace cuready::explain
