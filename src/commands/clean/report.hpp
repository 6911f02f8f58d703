#pragma once

#include <span>
#include <string>
#include <string_view>

#include "commands/clean/holdings.hpp"
#include "output/report.hpp"

namespace cuready::clean {

/// A line for each holding of that disposal, with what would be lost with it.
std::string list_holdings(std::span<const Holding> holdings, Disposal disposal);

/// With `dry_run`, Holding::removed says what would go. `on` is "--on TARGET", or "".
Report clean_report(std::span<const Holding> holdings, bool dry_run, std::string_view on);

}  // namespace cuready::clean
