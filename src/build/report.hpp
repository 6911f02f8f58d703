#pragma once

#include <string>

#include "build/result.hpp"
#include "output/report.hpp"

namespace cuready {

/// Programs are shown as seen from `working_directory`.
Report build_report(const BuildResult& result, const std::string& working_directory,
                    const Style& style);

/// Standard output is the program's, so all of this goes to standard error.
Report run_report(const RunResult& result);

}  // namespace cuready
