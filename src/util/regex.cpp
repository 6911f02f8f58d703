#include "util/regex.hpp"

#include <boost/regex.hpp>
#include <stdexcept>

namespace cuready {
namespace {

constexpr boost::match_flag_type match_flags = boost::regex_constants::match_not_dot_newline;

/// Boost offers no way to list a pattern's group names.
std::vector<std::string> group_names(std::string_view pattern) {
  constexpr std::string_view opening = "(?<";
  std::vector<std::string> names;
  for (auto at = pattern.find(opening); at != std::string_view::npos; at = pattern.find(opening)) {
    pattern.remove_prefix(at + opening.size());
    if (!pattern.starts_with('=') && !pattern.starts_with('!')) {
      names.emplace_back(pattern.substr(0, pattern.find('>')));
    }
  }
  return names;
}

}  // namespace

struct Regex::Compiled {
  boost::regex expression;
  std::vector<std::string> names;

  [[nodiscard]] Match to_match(const boost::cmatch& found, const char* start) const {
    Match match{.position = static_cast<std::size_t>(found[0].first - start)};
    for (const auto& group : found) {
      match.groups.push_back(group.matched ? std::string_view(group.first, group.second) : "");
    }
    for (const std::string& name : names) {
      if (const auto& group = found[name]; group.matched) {
        match.named.emplace(name, std::string_view(group.first, group.second));
      }
    }
    return match;
  }

  [[nodiscard]] std::optional<Match> find(std::string_view text, std::size_t from,
                                          boost::match_flag_type flags) const {
    const char* const start = std::to_address(text.begin());
    boost::cmatch found;
    try {
      if (boost::regex_search(start + from, start + text.size(), found, expression,
                              match_flags | flags, start)) {
        return to_match(found, start);
      }
    } catch (const std::runtime_error&) {
      return std::nullopt;  // Boost's bound on backtracking was reached.
    }
    return std::nullopt;
  }
};

Regex::Regex(std::string_view pattern, Case letter_case)
    : compiled_(std::make_shared<const Compiled>(
          Compiled{.expression = boost::regex(std::string(pattern), letter_case == Case::ignored
                                                                        ? boost::regex::icase
                                                                        : boost::regex::normal),
                   .names = group_names(pattern)})) {}

Result<Regex> Regex::compile(std::string_view pattern, Case letter_case) {
  try {
    return Regex(pattern, letter_case);
  } catch (const boost::regex_error& error) {
    return failure(ErrorKind::unrecognised, error.what());
  }
}

std::optional<Match> Regex::search(std::string_view text) const {
  return compiled_->find(text, 0, boost::match_default);
}

std::vector<Match> Regex::search_all(std::string_view text) const {
  std::vector<Match> matches;
  for (std::size_t from = 0; from <= text.size();) {
    auto match =
        compiled_->find(text, from, from > 0 ? boost::match_prev_avail : boost::match_default);
    if (!match) {
      break;
    }
    from = match->position + std::max<std::size_t>((*match)[0].size(), 1);
    matches.push_back(std::move(*match));
  }
  return matches;
}

std::optional<Match> Regex::match(std::string_view text) const {
  return compiled_->find(text, 0, boost::match_continuous | boost::match_all);
}

std::string Regex::replace_all(std::string_view text, std::string_view replacement) const {
  std::string result;
  std::size_t copied = 0;
  for (const Match& match : search_all(text)) {
    result.append(text.substr(copied, match.position - copied)).append(replacement);
    copied = match.position + match[0].size();
  }
  return result.append(text.substr(copied));
}

}  // namespace cuready
