// Patterns that pick architectures out of nvcc's help, and read compute_100 as compute_10.

#include "commands/port/build_rules/rules.hpp"
#include "compat/architectures.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::port::build {
namespace {

/// In a form that the pattern's own dialect of regular expressions takes.
std::string two_or_more_digits(std::string_view two_digits) {
  if (contains(two_digits, "{2")) {
    return replace_all(two_digits, "{2", "{2,");
  }
  return (two_digits == ".." ? "[0-9][0-9]" : std::string(two_digits)) + "[0-9]*";
}

}  // namespace

Changes arch_scraping(const RuleContext& context) {
  static const std::string digit = R"((?:\[[01]-9\]|\[\[:digit:\]\]|\\+d))";
  static const Regex pattern(R"((?:sm|compute)\\*\)?_(?:\\*\(|\)|\\K)?()" + digit + digit + '|' +
                             digit + R"(\\*\{2\\*\}|\.\.)(?![+*?.]|\\*[{+]|)" + digit + ')');
  const std::vector<Arch> archs = archs_of_release(context.target.cuda);
  Changes changes;
  if (archs.empty() || archs.back().major_part() < 10) {
    return changes;
  }
  for (const BuildStatement* statement : context.build.active()) {
    for (const Word& word : statement->words) {
      if (!contains(word.text, "sm") && !contains(word.text, "compute")) {
        continue;
      }
      for (const Match& match : pattern.search_all(word.text)) {
        const BuildFile& file = *statement->file;
        changes.push_back(
            change_at(file, match[1], Grade::exact,
                      "architectures now have up to three digits; widened the pattern",
                      {replace(file, match[1], two_or_more_digits(match[1]))}));
      }
    }
  }
  return changes;
}

}  // namespace cuready::port::build
