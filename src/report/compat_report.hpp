#pragma once

#include "compat/combination.hpp"
#include "report/report.hpp"

namespace cuready {

Report compat_report(const Combination& combination, const Assessment& assessment,
                     const Style& style);

}  // namespace cuready
