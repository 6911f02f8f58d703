#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cli/reference/description.hpp"

namespace cuready::cli {

/// What `--help` prints for the command or group of this name; "" names the whole program.
std::string help_text(std::string_view name, std::span<const CommandDescription> commands,
                      const Style& style);

}  // namespace cuready::cli
