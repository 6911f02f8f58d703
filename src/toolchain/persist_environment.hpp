#pragma once

#include <optional>

#include "host/host.hpp"
#include "model/plan.hpp"
#include "model/shell_script.hpp"
#include "model/toolchain.hpp"

namespace cuready {

/// The shell that SHELL names. Without it, PowerShell on Windows and bash elsewhere. One that
/// cuready cannot write for is a `usage` error.
Result<Shell> login_shell(const HostFacts& facts);

/// The plan that keeps the toolchain's environment in one marked block of the shell's start-up
/// file. It has no changes if the block is there already. The default shell is login_shell().
Result<Plan> persist_environment_plan(Host& host, const Toolchain& toolchain,
                                      std::optional<Shell> shell = std::nullopt);

/// The marked block in that plan's change, to show to the user.
std::string persisted_block(const FileChange& change);

}  // namespace cuready
