#include "project/cmake_versions.hpp"

namespace cuready::project {

std::optional<CMakeVersionRange> cmake_versions_in(const BuildStatement& statement) {
  if ((statement.command != "cmake_minimum_required" && statement.command != "cmake_policy") ||
      statement.words.size() < 2 || statement.words[0].text != "VERSION") {
    return std::nullopt;
  }
  const std::string_view text = statement.words[1].text;
  const std::size_t dots = text.find("...");
  return CMakeVersionRange{
      .minimum = text.substr(0, dots),
      .policies = dots == std::string_view::npos ? text : text.substr(dots + 3)};
}

}  // namespace cuready::project
