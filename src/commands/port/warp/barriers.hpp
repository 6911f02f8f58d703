#pragma once

#include <string_view>
#include <vector>

#include "commands/port/semantic/code_index.hpp"
#include "commands/port/warp/warp_mask.hpp"

namespace cuready::port {

/// Whether the token names a barrier, or a function or macro of the tree that holds one.
bool orders_memory(const CodeIndex& code, Token token);

/// The change that makes `edits`, which write `mask.barrier()`, because of `reason`. The code
/// builds without them, so where no vote can give the mask this is a hazard and edits nothing.
Change barrier_change(Token place, const WarpMask& mask, std::string_view reason,
                      std::vector<Edit> edits);

}  // namespace cuready::port
