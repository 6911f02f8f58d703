#pragma once

#include <span>

#include "model/installation.hpp"
#include "model/inventory.hpp"
#include "report/report.hpp"

namespace cuready {

/// {"cuda", "nvcc", "compiler", "compiler_path", "archs"}, or null.
Json toolchain_summary_json(const std::optional<Toolchain>& toolchain);
Json json_of(const ToolchainPart& part);

/// Every toolkit and compiler of the machine, and what cuready installed.
Report toolchain_list_report(const Inventory& inventory, const ToolchainChoice& choice,
                             std::span<const ToolchainPart> installed, const Style& style);

Report installation_report(const Installation& installation, const Style& style);

}  // namespace cuready
