#pragma once

#include "remote/tree_filter.hpp"

namespace cuready::remote {

/// Reads no directory from which nothing can be sent.
Result<ProjectTree> walk_tree(const HostReader& local, const Selection& selection);

}  // namespace cuready::remote
