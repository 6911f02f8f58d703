#pragma once

#include <string>
#include <vector>

#include "model/inventory.hpp"
#include "model/toolchain.hpp"
#include "util/result.hpp"

namespace cuready {

/// What this machine has to build for a board with.
struct CrossTools {
  std::vector<Toolkit> toolkits;
  /// Those that make code for aarch64.
  std::vector<Compiler> compilers;
};

/// The board to build for.
struct CrossBoard {
  /// As the user calls it.
  std::string name;
  Inventory inventory;
};

struct CrossToolchain {
  /// This machine's nvcc and cross compiler, and the board's architectures.
  Toolchain local;
  /// What would build on the board itself. Its headers and libraries are the ones to copy.
  Toolchain board;
  std::vector<Finding> warnings;
};

/// The toolchain that the board would choose, and here an nvcc of the same release with a cross
/// compiler that it accepts: of the board's own GCC version if there is one. Without them, the
/// findings that say why.
tl::expected<CrossToolchain, std::vector<Finding>> choose_cross_toolchain(
    const CrossTools& tools, const CrossBoard& board, const ToolchainRequest& request);

/// The GCC release whose C++ library the toolchain uses.
int libstdcxx_of(const Toolchain& toolchain);

}  // namespace cuready
