#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "model/inventory.hpp"
#include "toolchain/install/installer.hpp"

namespace cuready {

/// Parts that together would do the job.
using PartOrders = std::vector<PartOrder>;

/// The first of several alternatives that a package manager has.
struct Purchase {
  std::size_t alternative = 0;
  /// As offered: with installer, version and size.
  PartOrders orders;
  /// Null if there is nothing to install.
  std::shared_ptr<Installer> installer;
};

/// Asks conda for each alternative in turn, and only then pip. If neither has any, the failure says
/// what to do by hand. `alternatives` must not be empty.
Attempt<Purchase> find_purchase(Host& host, Console& console,
                                std::span<const PartOrders> alternatives,
                                const Inventory& inventory);

}  // namespace cuready
