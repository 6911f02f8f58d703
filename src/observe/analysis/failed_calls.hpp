#pragma once

#include <span>
#include <vector>

#include "model/finding.hpp"
#include "observe/analysis/profile.hpp"

namespace cuready {

/// One finding for each thing that went wrong, in the order of `failures`. A kernel's fault and a
/// rejected launch whose error was never fetched are errors. Any other failure is a warning, since
/// the program may have dealt with it. A failure that merely answers a question is left out.
std::vector<Finding> explain_failed_calls(std::span<const FailedCalls> failures);

}  // namespace cuready
