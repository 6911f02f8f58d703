#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cuready {

enum class Severity : std::uint8_t { error, warning, note };

struct Fix {
  std::string summary;
  /// A line for the user's shell, or empty.
  std::string command;

  bool operator==(const Fix&) const = default;
};

/// What was seen, where, and what to do next. compat/causes.hpp makes them.
struct Finding {
  std::string id;
  Severity severity = Severity::error;
  std::string summary;
  std::vector<std::string> evidence;
  std::vector<Fix> fixes;

  bool operator==(const Finding&) const = default;
};

/// Whether a combination or a binary would work.
enum class Verdict : std::uint8_t { works, fails, unknown };

std::string_view name_of(Severity severity);
std::string_view name_of(Verdict verdict);

bool has_error(std::span<const Finding> findings);
/// Errors, then warnings, then notes, each in the order given, and no finding twice.
std::vector<Finding> ranked(std::span<const Finding> findings);

}  // namespace cuready
