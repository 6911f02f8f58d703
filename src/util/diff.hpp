#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace cuready {

/// A run of lines that gave way to another. Lines count from 0, and either run may be empty.
struct LineChange {
  std::size_t old_start = 0;
  std::size_t old_count = 0;
  std::size_t new_start = 0;
  std::size_t new_count = 0;

  bool operator==(const LineChange&) const = default;
};

/// In order. Lines are compared as bytes, their line ends included.
std::vector<LineChange> changed_lines(std::string_view before, std::string_view after);

/// Where a line (from 1) of the old text is in the new. A replaced line goes to its replacement.
std::size_t line_after(std::span<const LineChange> changes, std::size_t line);

/// Two versions of a file. A missing one means that the file does not exist.
struct FileVersions {
  std::string_view path;
  std::optional<std::string_view> before;
  std::optional<std::string_view> after;
};

/// A patch for `git apply` or `patch -p1`, run in the directory that the paths start from.
std::string unified_diff(std::span<const FileVersions> files);

}  // namespace cuready
