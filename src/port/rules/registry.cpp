#include <array>

#include "port/rules/rules.hpp"

namespace cuready::port {

std::span<const Rule> source_rules() {
  static constexpr auto all = std::to_array<Rule>({
      {"renamed-api", rules::renamed_api},
  });
  return all;
}

}  // namespace cuready::port
