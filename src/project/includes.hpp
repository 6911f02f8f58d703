#pragma once

#include <string_view>
#include <vector>

namespace cuready::project {

/// What the `#include` lines of a C, C++ or CUDA file name, as views of `text`. No condition is
/// evaluated.
std::vector<std::string_view> included_names(std::string_view text);

}  // namespace cuready::project
