#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace cuready::explain {

/// Knows the lines that a log keeps repeating, digits aside, in a fixed amount of memory.
class Repeats {
 public:
  /// How often a line is worth examining.
  static constexpr std::uint32_t limit = 250;

  Repeats();

  /// Counts `line`, and says whether it had already come `limit` times.
  bool is_worn_out(std::string_view line);

 private:
  struct Slot {
    std::uint32_t hash = 0;
    std::uint32_t count = 0;
  };

  std::vector<Slot> slots_;
};

}  // namespace cuready::explain
