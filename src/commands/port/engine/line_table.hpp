#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace cuready::port {

/// Converts between byte offsets and line numbers, which count from 1.
class LineTable {
 public:
  explicit LineTable(std::string_view bytes);

  [[nodiscard]] std::size_t line_of(std::size_t offset) const;
  /// The start of the last line for a number beyond it.
  [[nodiscard]] std::size_t start_of(std::size_t line) const;

 private:
  std::vector<std::size_t> starts_;
};

}  // namespace cuready::port
