#pragma once

#include <span>

#include "model/installation.hpp"
#include "model/inventory.hpp"

namespace cuready {

/// The package managers that the machine has.
struct InstallersFound {
  bool conda = false;
  bool wheels = false;
};

/// What to do by hand about `parts`, which no package manager here offers together.
Finding manual_steps(std::span<const ToolchainPart> parts, const Inventory& inventory,
                     InstallersFound found);

}  // namespace cuready
