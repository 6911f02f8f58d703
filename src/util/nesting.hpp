#pragma once

#include <cstddef>
#include <string_view>

#include "util/result.hpp"

// The JSON and TOML libraries copy and free a tree by recursion, so text from outside is measured
// before they see it. An error's message starts with the line's number and a colon.
namespace cuready {

inline constexpr std::size_t deepest_json = 64;
/// An object that keeps its order is searched from its start for each new key.
inline constexpr std::size_t most_json_keys = 1024;
/// Each dot of a key opens a table, and toml++ bounds only the nesting of brackets.
inline constexpr std::size_t most_toml_dots = 2048;

Result<void> check_json_nesting(std::string_view text);
Result<void> check_toml_nesting(std::string_view text);

}  // namespace cuready
