#pragma once

#include <span>

#include "model/installation.hpp"
#include "model/inventory.hpp"
#include "output/report.hpp"

namespace cuready {

Json json_of(const ToolchainPart& part);

/// Every toolkit and compiler of the machine, and what cuready installed.
Report toolchain_list_report(const Inventory& inventory, const ToolchainChoice& choice,
                             std::span<const ToolchainPart> installed, const Style& style,
                             std::string_view on);

/// `report` with a line for each part before its body, and with them as "installed" in its JSON.
Report with_installed_parts(Report report, const Installation& installation);

Report installation_report(const Installation& installation, const Style& style,
                           std::string_view on);

}  // namespace cuready
