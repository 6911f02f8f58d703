#pragma once

#include <vector>

#include "model/inventory.hpp"
#include "model/toolchain.hpp"

namespace cuready {

/// A toolchain that would fit. A toolkit or compiler with no path is one still to be installed.
struct InstallCandidate {
  Toolchain toolchain;
  /// What to know about it.
  std::vector<Finding> findings;

  [[nodiscard]] bool lacks_toolkit() const { return toolchain.toolkit.nvcc.empty(); }
  [[nodiscard]] bool lacks_compiler() const { return toolchain.compiler.path.empty(); }
};

struct InstallCandidates {
  /// The best first: a toolkit that is there already, then the release that the active PyTorch was
  /// built with, then those that the driver supports in full, then the newest.
  std::vector<InstallCandidate> fitting;
  /// If none fits, why the newest does not.
  std::vector<Finding> objections;
};

/// Puts each toolkit of the inventory and each release of the tables to choose_toolchain(), with
/// the machine's compilers and, if none of them fits, with each that could be installed.
InstallCandidates install_candidates(const Inventory& inventory, const ToolchainRequest& request);

}  // namespace cuready
