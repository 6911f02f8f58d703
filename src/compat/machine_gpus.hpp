#pragma once

#include <vector>

#include "compat/gpu_names.hpp"
#include "model/inventory.hpp"

namespace cuready {

/// One GPU of each architecture that the machine has, oldest first: as the driver names them, or
/// without a working driver, as a Jetson's SoC or the PCI ids tell.
std::vector<NamedGpu> machine_gpus(const Inventory& inventory);

}  // namespace cuready
