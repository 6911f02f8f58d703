#pragma once

#include "model/inventory.hpp"
#include "model/toolchain.hpp"

namespace cuready {

/// The toolkit, host compiler and architectures that fit the request, the GPUs and the driver.
///
/// `request.cuda`, or failing that CUDACXX, is an order: no other toolkit is considered. Otherwise
/// one that the active PyTorch accepts is preferred, then the one that the user's environment
/// points at, and then the newest.
ToolchainChoice choose_toolchain(const Inventory& inventory, const ToolchainRequest& request);

/// The chosen toolkit or, if no toolchain fits, the one that the choice's findings are about. Null
/// if there is none, or it is broken.
const Toolkit* preferred_toolkit(const Inventory& inventory, const ToolchainChoice& choice);

/// With no GPU to go by: the oldest target that every current toolkit has, whose PTX runs on all
/// later GPUs. A toolkit from before it gets its newest.
std::vector<Arch> default_archs(const Toolkit& toolkit);

/// For a toolkit that has a `problem`.
Finding broken_toolkit(const Toolkit& toolkit);

}  // namespace cuready
