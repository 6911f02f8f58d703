#include "util/ignore_rules.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "util/text.hpp"

namespace cuready {
namespace {

constexpr std::size_t no_position = std::string_view::npos;

/// `ranges` is pairs of a first and a last character.
bool is_in_ranges(std::string_view ranges, char letter) {
  for (; ranges.size() >= 2; ranges.remove_prefix(2)) {
    if (ranges[0] <= letter && letter <= ranges[1]) {
      return true;
    }
  }
  return false;
}

bool is_in_named_class(std::string_view name, char letter) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 9> classes = {
      {{"alnum", "09AZaz"},
       {"alpha", "AZaz"},
       {"blank", "  \t\t"},
       {"digit", "09"},
       {"lower", "az"},
       {"punct", "!/:@[`{~"},
       {"space", "  \t\r"},
       {"upper", "AZ"},
       {"xdigit", "09AFaf"}}};
  return std::ranges::any_of(classes, [&](const auto& known) {
    return known.first == name && is_in_ranges(known.second, letter);
  });
}

/// Takes one character, which a backslash may precede, from a `pattern` that is not empty.
char take_literal(std::string_view& pattern) {
  pattern.remove_prefix(pattern.starts_with('\\') && pattern.size() > 1 ? 1 : 0);
  const char letter = pattern.front();
  pattern.remove_prefix(1);
  return letter;
}

/// Takes what follows a `[`, up to its `]`. A set that is never closed matches nothing.
bool take_set(std::string_view& pattern, char letter) {
  const bool negated = pattern.starts_with('!') || pattern.starts_with('^');
  pattern.remove_prefix(negated ? 1 : 0);
  bool found = false;
  for (bool is_first = true; !pattern.empty(); is_first = false) {
    if (pattern.starts_with(']') && !is_first) {
      pattern.remove_prefix(1);
      return found != negated;
    }
    if (const auto end = pattern.find(":]", 2); pattern.starts_with("[:") && end != no_position) {
      found = found || is_in_named_class(pattern.substr(2, end - 2), letter);
      pattern.remove_prefix(end + 2);
      continue;
    }
    std::string range(2, take_literal(pattern));
    if (pattern.size() > 1 && pattern[0] == '-' && pattern[1] != ']') {
      pattern.remove_prefix(1);
      range[1] = take_literal(pattern);
    }
    found = found || is_in_ranges(range, letter);
  }
  return false;
}

/// Takes the element that starts `pattern`, and says whether `letter` fits it.
bool take_element(std::string_view& pattern, char letter) {
  const char first = pattern.front();
  if (first != '?' && first != '[') {
    return take_literal(pattern) == letter;
  }
  pattern.remove_prefix(1);
  return first == '?' || take_set(pattern, letter);
}

/// After a mismatch only the latest `*` needs to take more, so no pattern takes long.
bool glob_matches_name(std::string_view pattern, std::string_view name) {
  std::optional<std::pair<std::string_view, std::string_view>> after_star;
  while (!name.empty()) {
    if (pattern.starts_with('*')) {
      pattern.remove_prefix(1);
      after_star = {pattern, name};
    } else if (!pattern.empty() && take_element(pattern, name.front())) {
      name.remove_prefix(1);
    } else if (after_star) {
      after_star->second.remove_prefix(1);
      pattern = after_star->first;
      name = after_star->second;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*') == no_position;
}

/// The same over names, with `**` for any number of them. A last `**` stands for at least one.
bool glob_matches_path(std::span<const std::string> pattern,
                       std::span<const std::string_view> names) {
  std::optional<std::pair<decltype(pattern), decltype(names)>> after_stars;
  while (!names.empty()) {
    if (!pattern.empty() && pattern.front() == "**") {
      pattern = pattern.subspan(1);
      after_stars = {pattern, names};
    } else if (!pattern.empty() && glob_matches_name(pattern.front(), names.front())) {
      pattern = pattern.subspan(1);
      names = names.subspan(1);
    } else if (after_stars) {
      pattern = after_stars->first;
      names = after_stars->second = after_stars->second.subspan(1);
    } else {
      return false;
    }
  }
  return pattern.empty();
}

std::string_view without_trailing_spaces(std::string_view line) {
  while (line.ends_with(' ') && !line.ends_with("\\ ")) {
    line.remove_suffix(1);
  }
  return line;
}

}  // namespace

IgnoreRules::IgnoreRules(std::string_view text) {
  for (const std::string_view line : split_lines(without_bom(text))) {
    std::string_view pattern = without_trailing_spaces(line);
    IgnoreLine rule{.only_directories = pattern.ends_with('/'),
                    .negated = pattern.starts_with('!')};
    pattern.remove_prefix(rule.negated ? 1 : 0);
    pattern.remove_suffix(rule.only_directories ? 1 : 0);
    if (pattern.empty() || line.starts_with('#')) {
      continue;
    }
    rule.is_anchored = contains(pattern, "/");
    for (const std::string_view name :
         split(pattern.substr(pattern.starts_with('/') ? 1 : 0), '/')) {
      rule.names.emplace_back(name);
    }
    rules_.push_back(std::move(rule));
  }
  std::ranges::reverse(rules_);
}

bool IgnoreRules::IgnoreLine::matches(std::span<const std::string_view> path,
                                      bool is_directory) const {
  return (is_directory || !only_directories) &&
         (is_anchored ? glob_matches_path(names, path)
                      : glob_matches_name(names.front(), path.back()));
}

std::optional<bool> IgnoreRules::ignores(std::string_view path, bool is_directory) const {
  const std::vector<std::string_view> names = split(path, '/');
  for (const IgnoreLine& rule : rules_) {
    if (rule.matches(names, is_directory)) {
      return !rule.negated;
    }
  }
  return std::nullopt;
}

bool IgnoreRules::takes_back_within(std::string_view directory) const {
  const std::vector<std::string_view> names = split(directory, '/');
  return std::ranges::any_of(rules_, [&](const IgnoreLine& rule) {
    if (!rule.negated || !rule.is_anchored) {
      return false;
    }
    for (std::size_t depth = 0; depth < names.size() && rule.names[depth] != "**"; ++depth) {
      if (depth + 1 == rule.names.size() || !glob_matches_name(rule.names[depth], names[depth])) {
        return false;
      }
    }
    return true;
  });
}

void IgnoreRules::spare(std::string_view path) {
  const std::vector<std::string_view> names = split(path, '/');
  std::erase_if(rules_, [&](const IgnoreLine& rule) {
    bool ignores_place =
        rule.names.back().find_first_not_of('*') == no_position && rule.matches(names, false);
    for (std::size_t depth = 1; depth < names.size(); ++depth) {
      ignores_place = ignores_place || rule.matches(std::span(names).first(depth), true);
    }
    return ignores_place && !rule.negated;
  });
}

}  // namespace cuready
