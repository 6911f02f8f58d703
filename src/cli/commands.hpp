#pragma once

#include <memory>
#include <vector>

#include "cli/subcommand.hpp"

namespace cuready::cli {

/// In the order of the help.
std::vector<CommandEntry> all_commands();

// Each is defined in the file named after its command.
std::unique_ptr<Subcommand> make_explain();

}  // namespace cuready::cli
