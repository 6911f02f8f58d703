#pragma once

#include <optional>
#include <span>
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
  /// Whether a `!` pattern with a slash in it could match something under `directory`.
  [[nodiscard]] bool takes_back_within(std::string_view directory) const;

  /// Drops the patterns that ignore the file `path` for where it lies: those that match a directory
  /// above it, and those such as `out/*` that match every name beside it.
  void spare(std::string_view path);

 private:
  struct IgnoreLine {
    /// The pattern, divided at its slashes.
    std::vector<std::string> names;
    /// Otherwise its one name matches at any depth.
    bool is_anchored = false;
    bool only_directories = false;
    bool negated = false;

    [[nodiscard]] bool matches(std::span<const std::string_view> path, bool is_directory) const;
  };

  std::vector<IgnoreLine> rules_;
};

}  // namespace cuready
