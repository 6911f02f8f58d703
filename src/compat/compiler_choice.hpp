#pragma once

#include <vector>

#include "compat/causes.hpp"
#include "model/inventory.hpp"
#include "model/toolchain.hpp"

namespace cuready {

struct CompilerChoice {
  /// Points into the inventory. Null if none fits.
  const Compiler* compiler = nullptr;
  std::vector<Rejection> rejections;
  /// Without a compiler, at least one error that says why.
  std::vector<Finding> findings;
};

/// The host compiler for one toolkit: nvcc's default if that fits, else the one installed with
/// the toolkit, else the newest g++, else the newest clang++. `request.compiler` is an order.
CompilerChoice choose_compiler(const Toolkit& toolkit, const Inventory& inventory,
                               const ToolchainRequest& request);

/// For causes about a refused MSVC: the installed toolset that fits the toolkit, as
/// `fitting_toolset` and `fitting_version`, or else what toolset_advice() gives.
CauseValues msvc_advice(const Toolkit& toolkit, const Inventory& inventory);

/// For a compiler that has a `problem`.
Finding broken_compiler(const Compiler& compiler);

}  // namespace cuready
