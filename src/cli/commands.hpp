#pragma once

#include <memory>
#include <vector>

#include "commands/common/subcommand.hpp"

namespace cuready::cli {

/// In the order of the help.
std::vector<CommandEntry> all_commands();

// These two describe the command line itself, so they live in reference/.
std::unique_ptr<Subcommand> make_completion();
std::unique_ptr<Subcommand> make_manual();

}  // namespace cuready::cli
