#pragma once

#include <string>
#include <vector>

#include "build/result.hpp"

namespace cuready {

/// What `build` or `run` would do.
struct BuildPreview {
  BuildSystem system = BuildSystem::command;
  /// The build file or the source, or for a command, the directory in which it runs.
  std::string subject;
  /// Only if `system` is `command`.
  std::vector<std::string> build_command;
  ToolchainChoice choice;
  /// Empty if nothing would be run. PROGRAM stands for the one that the build makes.
  std::vector<std::string> command;
};

}  // namespace cuready
