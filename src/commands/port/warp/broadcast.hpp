#pragma once

#include "commands/port/warp/convergence.hpp"

namespace cuready::port {

/// Barriers for `if (lane == 0) slot = x;` in shared memory, which the others then read.
Changes order_broadcasts(const CodeIndex& code, Convergence& convergence);

}  // namespace cuready::port
