#pragma once

#include <cstddef>
#include <string>

namespace cuready::port {

/// One error from a build of the tree as it was given to the engine.
struct Diagnostic {
  /// The tree's path of the file blamed; as printed for a file outside the tree; empty for none (a
  /// linker's error).
  std::string path;
  /// From 1; 0 for none.
  std::size_t line = 0;
  /// The tool's words after `error:`.
  std::string message;
  /// The indented lines and notes that follow it.
  std::string detail{};
  /// From ptxas, a linker or nvcc, which find fault with compiled code and name no file of it.
  bool blames_code = false;
};

}  // namespace cuready::port
