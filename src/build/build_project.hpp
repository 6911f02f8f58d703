#pragma once

#include <string>
#include <vector>

#include "build/project.hpp"
#include "build/result.hpp"
#include "build/session.hpp"
#include "host/console.hpp"
#include "host/host.hpp"
#include "toolchain/prepare.hpp"

namespace cuready {

struct BuildRequest {
  /// A directory, a build file or a .cu file.
  std::string path = ".";
  /// In place of the project's own.
  std::vector<std::string> command;
  ToolchainRequest toolchain;
  /// Where the build tools' standard output goes.
  Channel out = Channel::out;
  /// Whether a lone source must be linked even if no `main` is seen in it.
  bool needs_program = false;
  /// Variables for the build's commands, which outrank the toolchain's.
  EnvironmentChanges environment;
  /// Whether what follows is a Python program, for which a folder with no build is ready as it is.
  bool is_for_python = false;
};

/// A build's result, with all that running its programs takes.
struct BuiltProject {
  BuildResult result;
  build::Project project;
  Inventory inventory;
  EnvironmentChanges environment;
};

/// Finds the project's build and runs it under the chosen toolchain, with its output streaming.
/// A build that fails is a result, with findings; an error means that none could be tried.
Result<BuiltProject> build_project(Host& host, Console& console, const BuildRequest& request);

/// The project's own directory in cuready's cache.
std::string build_state_directory(const HostFacts& facts, const build::Project& project);
/// The last step of build_project(), for a toolchain that was chosen in some other way.
Result<BuildResult> run_build(build::Session& session);

}  // namespace cuready
