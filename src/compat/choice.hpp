#pragma once

#include "model/inventory.hpp"
#include "model/toolchain.hpp"

namespace cuready {

/// The toolkit, host compiler and architectures that fit the request, the GPUs and the driver.
///
/// `request.cuda`, or failing that CUDACXX, is an order: no other toolkit is considered. Otherwise
/// the toolkit that the user's environment points at is preferred, and then the newest.
ToolchainChoice choose_toolchain(const Inventory& inventory, const ToolchainRequest& request);

/// For a toolkit that has a `problem`.
Finding broken_toolkit(const Toolkit& toolkit);

}  // namespace cuready
