#pragma once

#include <span>

#include "project/build_files/build_file.hpp"

namespace cuready::project {

/// Decides by its language what a statement does, and drops the words that only say so, such as
/// `APPEND` and the variable's name. Returns 1 if it opens a conditional, and -1 if it closes one.
int assign_role(BuildStatement& statement, std::span<const Piece> pieces);

}  // namespace cuready::project
