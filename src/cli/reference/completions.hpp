#pragma once

#include <span>
#include <string>

#include "cli/reference/description.hpp"
#include "model/shell_script.hpp"
#include "util/result.hpp"

namespace cuready::cli {

/// A script that completes commands and options, and leaves other words to the shell's own
/// completion of file names. It fails for cmd, which cannot be taught.
Result<std::string> completion_script(Shell shell, std::span<const CommandDescription> commands);

}  // namespace cuready::cli
