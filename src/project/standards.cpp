#include "project/standards.hpp"

#include <fmt/format.h>

#include "model/compiler.hpp"
#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready::project {

std::string_view standard_in(const BuildStatement& statement, const Word& word) {
  static const Regex option(R"((?:-std=|/std:|^)(?:c|gnu)\+\+(\d[\dxy])(?!\w))");
  if (word.text.starts_with("cxx_std_") || word.text.starts_with("cuda_std_")) {
    const std::string_view digits = word.text.substr(word.text.rfind('_') + 1);
    return parse_integer(digits) ? digits : "";
  }
  const std::string_view before =
      &word == statement.words.data() ? statement.variable : std::prev(&word)->text;
  const auto completes_option = [&](std::string_view opener) {
    return contains(statement.file->bytes(), fmt::format("++${}{}", opener, before));
  };
  if (before.ends_with("CXX_STANDARD") || before.ends_with("CUDA_STANDARD") ||
      (word.text.size() == 2 && !before.empty() && before == statement.variable &&
       (completes_option("(") || completes_option("{")))) {
    return parse_integer(word.text) ? word.text : "";
  }
  const auto match = contains(word.text, "++") ? option.search(word.text) : std::nullopt;
  const bool is_whole_value = statement.sets_variable() && statement.words.size() == 1;
  return match && (contains((*match)[0], "std") || before.ends_with("-std") || is_whole_value)
             ? (*match)[1]
             : "";
}

int standard_number(std::string_view digits) {
  if (digits == "0x" || digits == "1y") {
    return digits == "0x" ? 11 : 14;
  }
  return parse_standard(digits).value_or(17);
}

}  // namespace cuready::project
