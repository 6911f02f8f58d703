#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace cuready::project {

enum class SourceKind : std::uint8_t {
  c,
  cxx,
  cuda,
  header,
  cmake,
  make,
  shell,
  setup_py,
  vcxproj,
  other
};

/// Decides by the file's name, and for a name that says nothing by its `#!` line.
/// A template (`config.h.in`) has the kind of what it generates.
SourceKind classify_file(std::string_view path, std::string_view bytes);

/// Whether the kind is C, C++ or CUDA.
bool is_code(SourceKind kind);

struct SourceFile {
  /// Relative to the tree's root, with `/` between its parts.
  std::string path;
  /// As on disk: any encoding, any line ends.
  std::string bytes;
  SourceKind kind = SourceKind::other;
};

/// A project's files in memory, ordered by path.
class SourceTree {
 public:
  using Files = std::map<std::string, SourceFile, std::less<>>;

  /// Adds the file, or replaces the one of that path.
  void put(std::string path, std::string bytes);
  void remove(const std::string& path);
  /// Makes the file, or those in the folder, of the kind `other`, so that no rule reads them.
  void set_aside(std::string_view folder);

  /// Null when absent. The pointer stays valid until that path is removed.
  [[nodiscard]] const SourceFile* find(std::string_view path) const;
  /// The paths of the C, C++ and CUDA files in the folder, also of those that were set aside.
  [[nodiscard]] std::vector<std::string> code_within(std::string_view folder) const;
  [[nodiscard]] const Files& files() const { return files_; }

 private:
  Files files_;
};

}  // namespace cuready::project
