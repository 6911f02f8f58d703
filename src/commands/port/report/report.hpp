#pragma once

#include "commands/port/engine/result.hpp"
#include "output/report.hpp"

namespace cuready {

/// A port that was not written has its patch as the body, byte for byte unless `for_terminal`.
Report port_report(const port::PortResult& result, bool for_terminal);

}  // namespace cuready
