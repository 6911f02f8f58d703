#pragma once

#include <span>

#include "doctor/fleet.hpp"
#include "report/report.hpp"

namespace cuready {

/// One table of what differs, in which machines that are alike share a row, then what is the same.
Report fleet_report(std::span<const FleetMember> fleet, const Style& style);

}  // namespace cuready
