#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/finding.hpp"
#include "model/toolchain.hpp"

namespace cuready {

enum class BuildSystem : std::uint8_t {
  /// One given after `--` or in cuready.toml.
  command,
  cmake,
  make,
  setup_py,
  /// A lone .cu file.
  source,
  /// A Visual Studio solution or project.
  msbuild,
};

/// "command", "cmake", "make", "setup.py", "source" or "msbuild".
std::string_view name_of(BuildSystem system);

struct BuildResult {
  BuildSystem system = BuildSystem::command;
  /// Nothing if none fits, in which case nothing was built.
  std::optional<Toolchain> toolchain;
  /// Whether the build ended well, and what it made is fresh and has code for the GPUs.
  bool succeeded = false;
  /// The executables that the build makes, by absolute path.
  std::vector<std::string> programs;
  /// Those, and its libraries, wheels and bare GPU code, that hold GPU code.
  std::vector<std::string> gpu_products;
  /// The root cause of a failure first.
  std::vector<Finding> findings;
};

struct RunResult {
  BuildResult build;
  /// What was run, and how it ended as a shell would report it. Empty if the build failed.
  std::vector<std::string> command;
  std::optional<int> exit_status;
  /// About the run alone.
  std::vector<Finding> findings;
};

}  // namespace cuready
