#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/console.hpp"
#include "host/host.hpp"
#include "model/installation.hpp"
#include "model/plan.hpp"
#include "toolchain/prepare.hpp"

namespace cuready {

/// Reads "12.9", "cuda-12.9" or a compiler such as "gcc-13" into `request`. "" changes nothing.
Result<void> read_toolchain_name(std::string_view name, ToolchainRequest& request);

/// The plan that pins `pins` in the cuready.toml that governs `directory`, or in a new one there.
/// It has no changes if they are pinned already.
Result<Plan> pin_toolchain_plan(const HostReader& host, const std::string& directory,
                                const ProjectSettings& project, const ToolchainRequest& pins);

struct Removal {
  ToolchainPart part;
  std::vector<Finding> findings;
};

/// Removes the part that cuready installed under this name, or for a bare version, that toolkit.
Result<Removal> remove_toolchain(Host& host, Console& console, std::string_view name, bool dry_run);

}  // namespace cuready
