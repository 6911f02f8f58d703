#pragma once

#include <vector>

#include "commands/port/semantic/code_index.hpp"

namespace cuready::port {

struct LargestBlock {
  const Definition* kernel = nullptr;
  int threads = 0;
};

/// Each kernel without `__launch_bounds__` that the tree launches with a block of a size that can
/// be worked out, through constants, variables, macros and the arguments of calls. Other launches
/// of it may have any size.
std::vector<LargestBlock> largest_blocks(const CodeIndex& code);

}  // namespace cuready::port
