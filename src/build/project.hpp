#pragma once

#include <string>
#include <vector>

#include "build/result.hpp"
#include "host/host.hpp"

namespace cuready::build {

struct Project {
  BuildSystem system = BuildSystem::command;
  /// Absolute.
  std::string root;
  /// The file that decided `system`, unless that is `command`.
  std::string file;
  std::vector<std::string> build_command;
  /// cuready.toml's, if that file belongs to this project.
  std::vector<std::string> run_command;
};

/// What `path` is, as a thing to build: a .cu file, a build file, or a directory.
///
/// A directory is built by `command` if there is one, or else by the first that it has of
/// cuready.toml's command, CMakeLists.txt, a Makefile, setup.py and a lone .cu file. One with no
/// build file belongs to the project of the nearest cuready.toml above it, if that has a build.
Result<Project> find_project(const HostReader& host, const std::string& path,
                             const std::vector<std::string>& command);

}  // namespace cuready::build
