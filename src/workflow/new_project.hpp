#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/host.hpp"
#include "model/toolchain.hpp"
#include "scaffold/project.hpp"

namespace cuready {

struct NewRequest {
  std::string directory;
  /// Without one: hello, unless the directory holds a project and only IDE files are wanted.
  std::optional<scaffold::Template> kind;
  std::vector<scaffold::Ide> ides;
  /// For the IDE files.
  ToolchainRequest toolchain;
  bool dry_run = false;
};

struct NewProject {
  std::string root;
  /// Whether only IDE files were added.
  bool existed = false;
  /// From the root.
  std::vector<std::string> created;
  /// Those that were there already, and stay as they are.
  std::vector<std::string> kept;
};

/// Writes nothing if any file that the project needs exists with other contents. `undo` takes it
/// back.
Result<NewProject> create_project(Host& host, const NewRequest& request);

}  // namespace cuready
