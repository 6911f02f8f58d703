#pragma once

#include <span>

#include "commands/doctor/analysis/fleet.hpp"
#include "output/report.hpp"

namespace cuready {

/// One table of what differs, in which machines that are alike share a row, then what is the same.
Report fleet_report(std::span<const FleetMember> fleet, const Style& style);

}  // namespace cuready
