#include "commands/port/shim/shim.hpp"

#include <algorithm>
#include <ranges>

#include "commands/port/syntax/lexer.hpp"
#include "util/embedded.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready::port {
namespace {

constexpr std::string_view section_mark = "//:";
constexpr std::string_view since_key = "since=";

std::vector<std::string_view> shim_lines(std::string_view file_name) {
  constexpr std::string_view part_mark = "//+ ";
  std::vector<std::string_view> lines;
  for (const std::string_view line :
       split_lines(embedded_file("data/port/shims/" + std::string(file_name)))) {
    append(lines, line.starts_with(part_mark) ? shim_lines(line.substr(part_mark.size()))
                                              : std::vector{line});
  }
  return lines;
}

}  // namespace

Shim::Shim(std::string_view file_name) : file_name_(file_name), sections_(1) {
  for (const std::string_view line : shim_lines(file_name)) {
    if (!trim(line).starts_with(section_mark)) {
      sections_.back().text.append(line).append("\n");
      continue;
    }
    if (!sections_.back().text.empty()) {
      sections_.emplace_back();
    }
    for (const std::string_view word : split_words(trim(line).substr(section_mark.size()))) {
      if (word.starts_with(since_key)) {
        sections_.back().since = Version::parse(word.substr(since_key.size())).value();
      } else {
        sections_.back().names.push_back(word);
      }
    }
  }
  for (Section& section : sections_) {
    for (const Lexeme& lexeme : lex(section.text)) {
      section.uses.insert(
          std::string_view(section.text).substr(lexeme.begin, lexeme.end - lexeme.begin));
    }
  }
}

NameSet Shim::names(const Version& cuda) const {
  NameSet names;
  for (const Section& section : sections_) {
    if (section.since <= cuda) {
      names.insert(section.names.begin(), section.names.end());
    }
  }
  return names;
}

std::string Shim::render(NameSet wanted) const {
  // A section uses only what comes before it, so one pass from the end finds them all.
  std::string header;
  for (const Section& section : std::views::reverse(sections_)) {
    const auto is_wanted = [&](std::string_view name) { return wanted.contains(name); };
    if (section.names.empty() || std::ranges::any_of(section.names, is_wanted)) {
      header.insert(0, section.text);
      wanted.insert(section.uses.begin(), section.uses.end());
    }
  }
  return header;
}

NameSet Shim::names_in(std::string_view header) const {
  NameSet names;
  for (const Section& section : sections_) {
    if (contains(header, section.text)) {
      names.insert(section.names.begin(), section.names.end());
    }
  }
  return names;
}

}  // namespace cuready::port
