#pragma once

#include <memory>

#include "commands/common/subcommand.hpp"

namespace cuready::cli {

std::unique_ptr<Subcommand> make_target_add();
std::unique_ptr<Subcommand> make_target_list();
std::unique_ptr<Subcommand> make_target_remove();

}  // namespace cuready::cli
