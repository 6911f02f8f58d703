#pragma once

#include <span>
#include <string>

#include "host/console.hpp"
#include "host/host.hpp"

namespace cuready::cli {

/// All of cuready: parses `arguments`, runs the command, prints its report and returns the exit
/// status.
int run_program(std::span<const std::string> arguments, Host& host, Console& console);

}  // namespace cuready::cli
