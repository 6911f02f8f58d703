#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/finding.hpp"

namespace cuready {

enum class Mark : std::uint8_t { good, error, warning, note };

Mark mark_of(Severity severity);

/// What the output device can show. Text from outside goes through printable() before it is
/// styled, as every function here does for its arguments.
struct Style {
  bool colour = false;
  bool unicode = false;
  /// Where prose is wrapped; 0 for nowhere.
  std::size_t columns = 0;

  /// One column wide: a tick, a cross...
  [[nodiscard]] std::string mark(Mark kind) const;
  [[nodiscard]] std::string tinted(Mark kind, std::string_view text) const;
  [[nodiscard]] std::string bold(std::string_view text) const;
  [[nodiscard]] std::string dim(std::string_view text) const;
  /// Prose that starts in column `indent`, with each further line indented as far. It breaks only
  /// at spaces, so a path stays whole.
  [[nodiscard]] std::string wrapped(std::string_view text, std::size_t indent) const;
  /// Whether the last line of what wrapped() gave, with whatever was added, is short enough.
  [[nodiscard]] bool has_room_for(std::string_view text, std::size_t indent) const;
};

/// Lines with their cells in aligned columns, two spaces apart. Cells must be unstyled.
std::string format_table(const std::vector<std::vector<std::string>>& rows);

}  // namespace cuready
