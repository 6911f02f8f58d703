#pragma once

#include <string>

#include "commands/doctor/fix.hpp"
#include "output/report.hpp"

namespace cuready::cli {

/// What the plan of an IntegrationCopy would do.
std::string integration_preview(const Plan& plan);

Report repairs_report(const Repairs& repairs, const HostFacts& facts, const Style& style);

}  // namespace cuready::cli
