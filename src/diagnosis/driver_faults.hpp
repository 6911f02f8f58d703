#pragma once

#include <vector>

#include "model/finding.hpp"
#include "model/inventory.hpp"

namespace cuready {

/// Why the driver shows no GPU, root cause first; nothing if it shows one. On a machine without an
/// NVIDIA GPU these are no errors.
std::vector<Finding> driver_faults(const Inventory& inventory);

}  // namespace cuready
