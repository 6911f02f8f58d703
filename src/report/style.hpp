#pragma once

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

  /// One column wide: a tick, a cross...
  [[nodiscard]] std::string mark(Mark kind) const;
  [[nodiscard]] std::string tinted(Mark kind, std::string_view text) const;
  [[nodiscard]] std::string bold(std::string_view text) const;
  [[nodiscard]] std::string dim(std::string_view text) const;
};

/// Lines with their cells in aligned columns, two spaces apart. Cells must be unstyled.
std::string format_table(const std::vector<std::vector<std::string>>& rows);

}  // namespace cuready
