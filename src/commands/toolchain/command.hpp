#pragma once

#include <memory>

#include "commands/common/subcommand.hpp"

namespace cuready::cli {

std::unique_ptr<Subcommand> make_toolchain_install();
std::unique_ptr<Subcommand> make_toolchain_list();
std::unique_ptr<Subcommand> make_toolchain_remove();
std::unique_ptr<Subcommand> make_toolchain_use();

}  // namespace cuready::cli
