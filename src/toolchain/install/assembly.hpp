#pragma once

#include <optional>

#include "toolchain/install/shopping.hpp"

namespace cuready {

/// Installs the purchase into staging, tries it, and only then publishes it.
///
/// `installation.toolchain` comes with no path for what the purchase supplies. On success those are
/// filled in, and `installation.parts` tells what is now on disk.
Attempt<void> assemble(Host& host, Console& console, ToolchainStore& store,
                       const Purchase& purchase, Installation& installation);

}  // namespace cuready
