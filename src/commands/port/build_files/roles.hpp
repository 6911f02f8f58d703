#pragma once

#include <span>

#include "commands/port/build_files/build_file.hpp"

namespace cuready::port::build {

/// Decides by its language what a statement does, and drops the words that only say so, such as
/// `APPEND` and the variable's name. Returns 1 if it opens a conditional, and -1 if it closes one.
int assign_role(Statement& statement, std::span<const Piece> pieces);

}  // namespace cuready::port::build
