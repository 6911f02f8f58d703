#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands/port/engine/rule.hpp"

namespace cuready::port::build {

/// The paths of the headers in `copy` that are shown to belong to `library`, which is a table of
/// data/port/library_headers.toml. The others may be the project's own, and must stay.
std::vector<std::string> library_headers_in(const SourceTree& tree, const std::string& copy,
                                            std::string_view library);

}  // namespace cuready::port::build
