#pragma once

#include <optional>
#include <string_view>

#include "project/build_files/build_file.hpp"

namespace cuready::project {

/// The `VERSION 3.10...3.28` of cmake_minimum_required() or cmake_policy(), as views of the file.
struct CMakeVersionRange {
  std::string_view minimum;
  /// The CMake whose policies are asked for, which without a range is the minimum.
  std::string_view policies;
};

std::optional<CMakeVersionRange> cmake_versions_in(const BuildStatement& statement);

}  // namespace cuready::project
