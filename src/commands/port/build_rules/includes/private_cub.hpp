#pragma once

#include <span>
#include <string>
#include <vector>

#include "commands/port/engine/source_tree.hpp"
#include "commands/port/engine/target.hpp"
#include "commands/port/semantic/code_index.hpp"
#include "logs/diagnostic.hpp"

// Copies of CUB in a project's tree. From CUDA 11 on, Thrust works with the toolkit's alone.
namespace cuready::port::build {

/// Each folder `cub` that holds a `cub.cuh`.
std::vector<std::string> cub_copies(const SourceTree& tree);

/// Whether Thrust said that it found another CUB than its own.
bool is_cub_refused(std::span<const Diagnostic> diagnostics);

/// The copies that meet the toolkit's Thrust, and so must give way to the toolkit's CUB. The code
/// that uses one is ported for the toolkit's, and the copy itself not at all.
std::vector<std::string> superseded_cub_copies(const SourceTree& tree, const CodeIndex& code,
                                               const PortTarget& target,
                                               std::span<const Diagnostic> diagnostics);

/// Whether the engine has found the copy to be one of those.
bool is_set_aside(const std::string& copy, const SourceTree& tree);

}  // namespace cuready::port::build
