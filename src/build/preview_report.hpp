#pragma once

#include "build/preview_result.hpp"
#include "output/report.hpp"

namespace cuready {

Report preview_report(const BuildPreview& preview);

}  // namespace cuready
