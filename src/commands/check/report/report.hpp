#pragma once

#include "commands/check/report/result.hpp"
#include "output/report.hpp"

namespace cuready {

/// The diagnosis, a line a stage, the findings, and last of all `Result = ...`.
Report check_report(const CheckResult& result, const Style& style);

}  // namespace cuready
