#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cuready {

/// The patterns of one file in the syntax of gitignore(5).
class IgnoreRules {
 public:
  explicit IgnoreRules(std::string_view text);

  /// Whether the last pattern that matches ignores `path`, or takes it back with `!`. Nothing if
  /// none matches. `path` is relative to the file's directory, and is judged apart from the
  /// directories above it.
  [[nodiscard]] std::optional<bool> ignores(std::string_view path, bool is_directory) const;

 private:
  struct Rule {
    /// The pattern, divided at its slashes.
    std::vector<std::string> names;
    /// Otherwise its one name matches at any depth.
    bool is_anchored = false;
    bool only_directories = false;
    bool negated = false;
  };

  std::vector<Rule> rules_;
};

}  // namespace cuready
