#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "util/result.hpp"

namespace cuready {

/// One match. Its views point into the text that was searched.
struct Match {
  /// Group 0 is the whole match. A group that took no part is empty.
  std::vector<std::string_view> groups;
  /// The `(?<name>...)` groups that took part.
  std::map<std::string, std::string_view, std::less<>> named;
  /// The offset of the whole match in the text.
  std::size_t position = 0;

  std::string_view operator[](std::size_t group) const { return groups.at(group); }
};

/// A Perl-style regular expression over bytes. `^` and `$` match at line ends, and `.` stops at
/// one. A search that would backtrack without bound finds nothing. Copies are cheap.
class Regex {
 public:
  enum class Case : std::uint8_t { exact, ignored };

  /// For a pattern written in the program: a malformed one is a bug, and throws.
  explicit Regex(std::string_view pattern, Case letter_case = Case::exact);
  /// For a pattern that comes from data.
  static Result<Regex> compile(std::string_view pattern, Case letter_case = Case::exact);

  [[nodiscard]] std::optional<Match> search(std::string_view text) const;
  [[nodiscard]] std::vector<Match> search_all(std::string_view text) const;
  /// Like search(), but the pattern must cover all of `text`.
  [[nodiscard]] std::optional<Match> match(std::string_view text) const;
  /// `text` with each match replaced by the literal `replacement`.
  [[nodiscard]] std::string replace_all(std::string_view text, std::string_view replacement) const;

 private:
  struct Compiled;
  std::shared_ptr<const Compiled> compiled_;
};

}  // namespace cuready
