#pragma once

#include <string_view>

#include "model/project_needs.hpp"

namespace cuready {

/// Whether a file of this name can tell what a project needs.
bool tells_project_needs(std::string_view path);

/// Adds what one file asks for. It reads the text and evaluates nothing, so it sees every branch
/// of a conditional.
void scan_project_file(std::string_view path, std::string_view text, ProjectNeeds& needs);

}  // namespace cuready
