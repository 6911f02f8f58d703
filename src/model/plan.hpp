#pragma once

#include <optional>
#include <string>
#include <vector>

namespace cuready {

/// One file to create, replace or delete.
struct FileChange {
  /// From the plan's root. It is absolute only for a file of the user's setup that lies elsewhere.
  std::string path;
  /// What the file must hold for the plan to apply; nothing if it must not exist.
  std::optional<std::string> before;
  /// What it holds afterwards; nothing deletes it.
  std::optional<std::string> after;
  /// For a new file. One that is replaced keeps its mode.
  bool executable = false;
};

/// Changes to the user's files, which apply/ makes and can take back.
struct Plan {
  /// What `undo` calls it: "port to CUDA 13.0".
  std::string summary;
  /// The absolute directory that `undo DIR` names.
  std::string root;
  std::vector<FileChange> changes;
};

}  // namespace cuready
