#pragma once

#include "commands/common/subcommand.hpp"
#include "model/toolchain.hpp"

namespace cuready::cli {

/// --retarget, for the commands that run a project's own build.
inline void retarget_option(Options& options, ToolchainRequest& request) {
  options.flag("--retarget", request.retarget,
               "Build for this GPU, whatever architectures the build files name");
}

}  // namespace cuready::cli
