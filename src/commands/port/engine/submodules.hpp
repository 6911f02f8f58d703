#pragma once

#include <span>
#include <string>
#include <vector>

#include "commands/port/engine/source_tree.hpp"
#include "logs/diagnostic.hpp"

namespace cuready::port {

/// If an error is about a missing file, the folders that a `.gitmodules` names and that hold no
/// source or build file. A plain `git clone` leaves them so, and so does a downloaded archive.
std::vector<std::string> empty_submodules_behind(std::span<const Diagnostic> errors,
                                                 const SourceTree& tree);

}  // namespace cuready::port
