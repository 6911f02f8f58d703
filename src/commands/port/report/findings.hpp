#pragma once

#include <vector>

#include "commands/port/engine/result.hpp"

namespace cuready {

/// Why the build failed, what a person must do or check, and what was done, in that order.
std::vector<Finding> port_findings(const port::PortResult& result);

}  // namespace cuready
