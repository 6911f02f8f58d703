#pragma once

#include <string>
#include <vector>

#include "model/finding.hpp"
#include "model/inventory.hpp"
#include "model/toolchain.hpp"

namespace cuready {

/// One line of `doctor`, with what is wrong there.
struct Area {
  /// "Driver".
  std::string name;
  /// What was found: "580.65.06, for CUDA up to 13.0". Further lines name further installs.
  std::vector<std::string> lines;
  /// False if there is nothing of the kind, which need not be a fault.
  bool present = true;
  std::vector<Finding> findings;
};

struct Diagnosis {
  Inventory inventory;
  ToolchainChoice choice;
  /// From the hardware up.
  std::vector<Area> areas;
};

/// Those of all areas, the root cause first.
std::vector<Finding> findings_of(const Diagnosis& diagnosis);

}  // namespace cuready
