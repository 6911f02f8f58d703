#pragma once

#include <string_view>

namespace cuready::explain {

/// `line` after any indent, quoting marks, time stamps, and labels of a step, project or process.
/// They must go for a message that was wrapped over lines to read as one.
std::string_view without_prefixes(std::string_view line);

}  // namespace cuready::explain
