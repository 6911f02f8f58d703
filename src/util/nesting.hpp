#pragma once

#include <cstddef>
#include <string_view>

#include "util/result.hpp"

namespace cuready {

/// Each dot of a key opens a table, and toml++ bounds only the nesting of brackets.
inline constexpr std::size_t most_toml_dots = 2048;

/// toml++ copies and frees a tree by recursion, so text from outside is measured before it sees
/// it. An error's message starts with the line's number and a colon.
Result<void> check_toml_nesting(std::string_view text);

}  // namespace cuready
