#pragma once

#include <optional>

#include "toolchain/install/resolve.hpp"

namespace cuready {

/// Installs the parts into staging, tries them, and only then publishes them.
///
/// `installation.toolchain` comes with no path for what the parts supply. On success those are
/// filled in, and `installation.parts` tells what is now on disk.
Attempt<void> assemble(Host& host, Console& console, ToolchainStore& store,
                       const Resolution& resolution, Installation& installation);

}  // namespace cuready
