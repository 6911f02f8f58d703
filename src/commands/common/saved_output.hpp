#pragma once

#include <string>
#include <string_view>

#include "commands/common/subcommand.hpp"

namespace cuready::cli {

/// Writes the file that an option names, and says how to get back an earlier file of that name.
Result<void> write_named_file(Context& context, const std::string& typed, std::string_view bytes);

}  // namespace cuready::cli
