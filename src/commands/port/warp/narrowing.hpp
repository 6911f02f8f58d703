#pragma once

#include "commands/port/warp/function_flow.hpp"
#include "commands/port/warp/warp_mask.hpp"

namespace cuready::port {

/// The mask as an intrinsic must be given it. In a tree that may sleep, that is through
/// cuready_recheck(), whose comment says why.
WarpMask rechecked(const CodeIndex& code, WarpMask mask);

/// Narrows the mask of the lanes that enter a function to those that reach the site, by a vote at
/// each place where they may part.
WarpMask narrow_to(const CodeIndex& code, const FunctionFlow& flow, Token site, WarpMask entered);

}  // namespace cuready::port
