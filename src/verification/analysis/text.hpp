#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "util/regex.hpp"

namespace cuready::verification {

/// What the comparison of the GPU's own data has shown, which decides how strictly text is read.
enum class DataAgreement : std::uint8_t { unknown, within_rounding, identical };

struct TextRule {
  double tolerance = 0;
  DataAgreement data = DataAgreement::unknown;
  /// Lines that match one of these are left out.
  std::span<const Regex> ignored;
};

struct LineMismatch {
  /// From 1, in the subject's text.
  std::size_t line = 0;
  /// Nothing where a text has ended.
  std::optional<std::string> expected;
  std::optional<std::string> actual;
};

struct TextComparison {
  std::uint64_t lines = 0;
  /// The lines that differ only in what varies anyway.
  std::uint64_t varying_lines = 0;
  std::uint64_t mismatched_lines = 0;
  std::optional<LineMismatch> first;
  /// The references differ in their number of lines, so nothing was compared.
  bool is_unsteady = false;
};

/// Compares the first of `subjects` with the first of `references`. The other runs show what varies
/// anyway; those of the subject count only if the GPU's data agrees.
TextComparison compare_text(std::span<const std::string> references,
                            std::span<const std::string> subjects, const TextRule& rule);

}  // namespace cuready::verification
