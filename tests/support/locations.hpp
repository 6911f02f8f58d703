#pragma once

#include <string>
#include <string_view>

namespace cuready::test {

/// A path in the checkout: source_path("tests/commands/port/fixtures").
std::string source_path(std::string_view relative);
/// A path in the build directory: built_path("cuready").
std::string built_path(std::string_view relative);

}  // namespace cuready::test
