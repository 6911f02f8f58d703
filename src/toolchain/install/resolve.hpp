#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/inventory.hpp"
#include "toolchain/install/installer.hpp"

namespace cuready {

/// Parts that together would do the job.
using PartSpecs = std::vector<PartSpec>;

/// A part as an installer offers it: with version and size.
struct ResolvedPart {
  PartSpec spec;
  std::shared_ptr<Installer> installer;
};

/// The first of several alternatives that can be installed.
struct Resolution {
  std::size_t alternative = 0;
  std::vector<ResolvedPart> parts;
};

/// Asks conda for each alternative in turn, then pip, and then the distribution and NVIDIA's
/// archives, with which conda may supply the compiler. If none has any, the failure says what to do
/// by hand. `alternatives` must not be empty.
Attempt<Resolution> resolve_parts(Host& host, Console& console,
                                  std::span<const PartSpecs> alternatives,
                                  const Inventory& inventory);

}  // namespace cuready
