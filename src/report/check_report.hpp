#pragma once

#include "model/check_result.hpp"
#include "report/report.hpp"

namespace cuready {

/// The diagnosis, a line a stage, the findings, and last of all `Result = ...`.
Report check_report(const CheckResult& result, const Style& style);

}  // namespace cuready
