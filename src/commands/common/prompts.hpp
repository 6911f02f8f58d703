#pragma once

#include <string>
#include <string_view>

#include "commands/common/subcommand.hpp"

namespace cuready::cli {

/// For a change to files that cuready neither owns nor was pointed at. It shows `preview` and asks,
/// unless --yes was given. `subject` is what would change: "your shell's start-up file".
Result<void> confirm_change(Context& context, std::string_view subject, const std::string& preview);

}  // namespace cuready::cli
