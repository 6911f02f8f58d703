#pragma once

#include <memory>

#include "commands/common/subcommand.hpp"

namespace cuready::cli {

std::unique_ptr<Subcommand> make_verify();

}  // namespace cuready::cli
