#pragma once

#include <cstdint>

#include "project/build_files/cursor.hpp"

namespace cuready::project {

enum class Dialect : std::uint8_t {
  script,
  /// Shell commands with Make's `$(...)` in them.
  recipe,
  /// Make's text outside recipes: words and quotes, but no commands or comments.
  make_value,
};

/// Cuts all of the cursor's text.
void cut_shell_text(Cursor cursor, Dialect dialect);

}  // namespace cuready::project
