#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace cuready {

/// A file of data/, payload/ or oddeven/include/ that was compiled into the program.
struct EmbeddedFile {
  /// From the project's root: "data/toolkits.toml".
  std::string_view path;
  std::string_view bytes;
};

/// Sorted by path.
std::span<const EmbeddedFile> all_embedded_files();
std::vector<EmbeddedFile> embedded_files_under(std::string_view directory);
std::optional<std::string_view> find_embedded_file(std::string_view path);
/// For a file that the program names itself: its absence is a bug, and throws.
std::string_view embedded_file(std::string_view path);

}  // namespace cuready
