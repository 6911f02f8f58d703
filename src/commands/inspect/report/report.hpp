#pragma once

#include "binaries/judgement.hpp"
#include "output/report.hpp"

namespace cuready {

Report inspection_report(const inspect::Inspection& inspection, const Style& style);

/// What the JSON object holds besides the findings.
Json inspection_fields(const inspect::Inspection& inspection);

}  // namespace cuready
