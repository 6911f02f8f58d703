#pragma once

#include "compat/combination.hpp"
#include "output/report.hpp"

namespace cuready {

Report compat_report(const Combination& combination, const Assessment& assessment,
                     const Style& style);

}  // namespace cuready
