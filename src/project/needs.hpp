#pragma once

#include "model/project_needs.hpp"
#include "project/source_tree.hpp"

namespace cuready::project {

/// What the tree's build files and sources ask of a toolchain. They are read and not evaluated, so
/// every branch of a conditional counts.
ProjectNeeds needs_of(const SourceTree& tree);

}  // namespace cuready::project
