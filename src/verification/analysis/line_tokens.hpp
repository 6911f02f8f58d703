#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

// A line of a program's output, as words and numbers.
namespace cuready::verification {

enum class OutputTokenKind : std::uint8_t { word, integer, real };

struct OutputToken {
  /// It points into the line.
  std::string_view text;
  OutputTokenKind kind = OutputTokenKind::word;
  double value = 0;
  /// What one step of a real number's last digit is worth.
  double last_digit = 0;
  /// Whether its unit or the words before it say that it is a time, a speed or a version. A unit is
  /// marked with its number.
  bool is_measurement = false;
};

/// White space only separates, and each other sign is a word of its own.
std::vector<OutputToken> output_tokens(std::string_view line);

}  // namespace cuready::verification
