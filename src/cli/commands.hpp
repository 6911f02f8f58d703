#pragma once

#include <memory>
#include <vector>

#include "cli/subcommand.hpp"

namespace cuready::cli {

/// In the order of the help.
std::vector<CommandEntry> all_commands();

// Each is defined in the file named after its command.
std::unique_ptr<Subcommand> make_explain();
std::unique_ptr<Subcommand> make_check_command();
std::unique_ptr<Subcommand> make_doctor_command();
std::unique_ptr<Subcommand> make_devices_command();
std::unique_ptr<Subcommand> make_compat_command();
std::unique_ptr<Subcommand> make_undo_command();

}  // namespace cuready::cli
