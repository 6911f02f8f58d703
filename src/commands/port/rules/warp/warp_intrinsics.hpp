#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "commands/port/syntax/definition.hpp"

namespace cuready::port::rules {

inline constexpr auto old_intrinsics = std::to_array<std::string_view>(
    {"__shfl", "__shfl_up", "__shfl_down", "__shfl_xor", "__any", "__all", "__ballot"});

inline bool is_old_intrinsic(Token name) {
  return std::ranges::count(old_intrinsics, name.text()) > 0;
}

/// Whether the function has the name and parameters of one that the toolkit now supplies.
bool repeats_built_in(const Definition& definition);

}  // namespace cuready::port::rules
