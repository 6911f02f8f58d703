#pragma once

#include <span>

#include "model/installation.hpp"
#include "model/inventory.hpp"

namespace cuready {

/// What to do by hand about `parts`, which no package manager here offers together.
Finding manual_steps(std::span<const ToolchainPart> parts, const Inventory& inventory,
                     bool has_conda);

}  // namespace cuready
