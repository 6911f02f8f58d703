#pragma once

#include <optional>
#include <string>

#include "host/host.hpp"
#include "model/inventory.hpp"
#include "model/project_config.hpp"

namespace cuready {

/// The cuready.toml that governs a directory.
struct ProjectSettings {
  /// Where the file is, or nothing if there is none.
  std::optional<std::string> path;
  ProjectConfig config;
};

/// Looks in the absolute `directory`, then in each one above it.
Result<ProjectSettings> load_project_settings(const HostReader& host, const std::string& directory);

/// `options`, with `config` filling in what they and a machine's `environment` leave open.
ToolchainRequest request_under(const ProjectConfig& config, const ToolchainRequest& options,
                               const Environment& environment);

/// What a command needs before it can compile anything.
struct Preparation {
  ProjectSettings project;
  /// The options, with cuready.toml filling in what they leave open.
  ToolchainRequest request;
  Inventory inventory;
  ToolchainChoice choice;
};

/// Reads the project's settings, probes the machine and chooses a toolchain. It fails only on an
/// unreadable cuready.toml: that no toolchain fits is told by `choice`.
Result<Preparation> prepare(const HostReader& host, const std::string& directory,
                            const ToolchainRequest& options);
/// The same with settings that have been read, perhaps on another machine.
Preparation prepare_under(const HostReader& host, ProjectSettings project,
                          const ToolchainRequest& options);

}  // namespace cuready
