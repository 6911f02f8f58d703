#pragma once

#include <vector>

#include "model/driver.hpp"
#include "output/report.hpp"

namespace cuready {

/// What deviceQuery prints. `faults` say why there are no devices.
Report devices_report(const Driver& driver, std::vector<Finding> faults, const Style& style);

}  // namespace cuready
