#pragma once

#include <string>
#include <vector>

#include "commands/port/engine/source_tree.hpp"
#include "commands/port/engine/target.hpp"

namespace cuready::port::build {

/// The folders `thrust` that hold a release from before CUDA 11, and that the project includes by
/// names which the toolkit's Thrust answers to as well.
std::vector<std::string> superseded_thrust_copies(const SourceTree& tree, const PortTarget& target);

}  // namespace cuready::port::build
