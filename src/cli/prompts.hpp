#pragma once

#include <string>
#include <string_view>

#include "cli/subcommand.hpp"

namespace cuready::cli {

/// For a change to files that cuready neither owns nor was pointed at. It shows `preview` and asks,
/// unless --yes was given. `subject` is what would change: "your shell's start-up file".
Result<void> confirm_change(Context& context, std::string_view subject, const std::string& preview);

/// A path as one word of a command that the user is to type on that machine.
std::string path_argument(const HostFacts& facts, std::string_view path);

}  // namespace cuready::cli
