#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace cuready::project {

enum class Tool : std::uint8_t { nvcc, host_compiler };

/// The compiler that a word names, by its path or by the usual variable.
std::optional<Tool> tool_named(std::string_view word);

}  // namespace cuready::project
