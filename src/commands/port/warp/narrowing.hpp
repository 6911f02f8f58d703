#pragma once

#include <span>

#include "commands/port/warp/function_flow.hpp"
#include "commands/port/warp/warp_mask.hpp"

namespace cuready::port {

/// Narrows the mask of the lanes that enter a function to those that reach the last statement of
/// `path`, which starts at its body. Gives the spread of the decisions that no vote could follow.
Divergence narrow_along(const FunctionFlow& flow, std::span<const Statement* const> path,
                        WarpMask& mask);

}  // namespace cuready::port
