#pragma once

#include <cstddef>
#include <nlohmann/json.hpp>
#include <string_view>

#include "util/result.hpp"

namespace cuready {

/// The library copies a tree by recursion.
inline constexpr int deepest_json = 64;
/// The library searches an object for each new key, and an array after each object in it.
inline constexpr std::size_t most_json_keys = 1024;
inline constexpr std::size_t most_json_objects = 20'000;

/// Reads JSON from outside the program, and refuses what passes those limits.
Result<nlohmann::ordered_json> parse_json(std::string_view text);

}  // namespace cuready
