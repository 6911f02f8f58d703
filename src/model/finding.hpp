#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cuready {

enum class Severity : std::uint8_t { error, warning, note };

/// The template and the values from which compat/causes.hpp made a fix.
struct FixSource;

struct Fix {
  std::string summary;
  /// A line for the user's shell, or empty.
  std::string command;
  /// Lets it be written again once more is known. Null for one that came from no template.
  std::shared_ptr<const FixSource> source;
  /// Whether it is done instead of the fixes before it, and not after them.
  bool is_alternative = false;

  bool operator==(const Fix& other) const {
    return summary == other.summary && command == other.command;
  }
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

/// Returns the fixes as they are shown: an alternative that follows another fix begins with "Or".
std::vector<Fix> offered_fixes(const Finding& finding);

bool has_error(std::span<const Finding> findings);
/// Errors, then warnings, then notes, each in the order given, and no finding twice.
std::vector<Finding> ranked(std::span<const Finding> findings);

}  // namespace cuready
