#pragma once

#include <string>
#include <vector>

#include "commands/port/engine/source_tree.hpp"

namespace cuready::port::build {

/// The tree's copies of the toolkit's headers for 16-bit floats. They are not the project's to
/// edit.
std::vector<std::string> copied_half_headers(const SourceTree& tree);

}  // namespace cuready::port::build
