#include "model/arch.hpp"

#include <vector>

#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {

std::optional<Arch> Arch::parse(std::string_view text) {
  static const Regex form(R"((?:(?:sm|compute)[_-]?)?([1-9]\d?)\.?(\d)([af]?))");
  const std::string lower = to_lower(trim(text));
  const auto match = form.match(lower);
  if (!match) {
    return std::nullopt;
  }
  Arch arch{.number = (parse_integer((*match)[1]).value_or(0) * 10) +
                      parse_integer((*match)[2]).value_or(0)};
  if (!(*match)[3].empty()) {
    arch.suffix = (*match)[3] == "a" ? Suffix::specific : Suffix::family;
  }
  return arch;
}

std::string Arch::digits() const {
  if (suffix == Suffix::none) {
    return std::to_string(number);
  }
  return std::to_string(number) + (suffix == Suffix::specific ? 'a' : 'f');
}

std::string Arch::sm() const {
  return "sm_" + digits();
}

std::string Arch::compute() const {
  return "compute_" + digits();
}

std::string Arch::dotted() const {
  return digits().insert(std::to_string(major_part()).size(), ".");
}

std::string join_archs(std::span<const Arch> archs, std::string_view separator) {
  std::vector<std::string> names;
  for (const Arch& arch : archs) {
    names.push_back(arch.sm());
  }
  return join(names, separator);
}

}  // namespace cuready
