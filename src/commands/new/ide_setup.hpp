#pragma once

#include <optional>
#include <string>
#include <vector>

#include "commands/new/scaffold/project.hpp"
#include "host/host.hpp"
#include "model/toolchain.hpp"

namespace cuready {

struct IdeNeeds {
  ToolchainRequest toolchain;
  bool for_visual_studio = false;
  /// Whether cuready may make its view of a conda toolkit.
  bool may_write = true;
};

/// What IDE files are to point at on this machine.
struct IdeSetup {
  scaffold::IdeToolkit toolkit;
  /// The installation that is to open a Visual Studio project.
  std::optional<VisualStudio> studio;
  /// Warnings: why the project will not build here yet.
  std::vector<Finding> findings;
};

/// The chosen toolchain for a project in `root`. If none fits: the toolkit that comes nearest, or
/// else a release from the tables.
Result<IdeSetup> ide_setup(Host& host, const std::string& root, const IdeNeeds& needs);

}  // namespace cuready
