#pragma once

#include <span>
#include <string>

#include "cli/reference/description.hpp"

namespace cuready::cli {

/// cuready(1), in roff.
std::string man_page(std::span<const CommandDescription> commands);
/// docs/commands.md
std::string markdown_reference(std::span<const CommandDescription> commands);

}  // namespace cuready::cli
