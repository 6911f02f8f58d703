#pragma once

#include <memory>
#include <vector>

#include "cli/subcommand.hpp"

namespace cuready::cli {

/// In the order of the help.
std::vector<CommandEntry> all_commands();

// Each is defined in the file named after its command.
std::unique_ptr<Subcommand> make_bench();
std::unique_ptr<Subcommand> make_build();
std::unique_ptr<Subcommand> make_check();
std::unique_ptr<Subcommand> make_compat();
std::unique_ptr<Subcommand> make_completion();
std::unique_ptr<Subcommand> make_devices();
std::unique_ptr<Subcommand> make_doctor();
std::unique_ptr<Subcommand> make_env();
std::unique_ptr<Subcommand> make_exec();
std::unique_ptr<Subcommand> make_explain();
std::unique_ptr<Subcommand> make_inspect();
std::unique_ptr<Subcommand> make_manual();
std::unique_ptr<Subcommand> make_new();
std::unique_ptr<Subcommand> make_port();
std::unique_ptr<Subcommand> make_profile();
std::unique_ptr<Subcommand> make_run();
std::unique_ptr<Subcommand> make_target_add();
std::unique_ptr<Subcommand> make_target_list();
std::unique_ptr<Subcommand> make_target_remove();
std::unique_ptr<Subcommand> make_toolchain_install();
std::unique_ptr<Subcommand> make_toolchain_list();
std::unique_ptr<Subcommand> make_toolchain_remove();
std::unique_ptr<Subcommand> make_toolchain_use();
std::unique_ptr<Subcommand> make_undo();

}  // namespace cuready::cli
