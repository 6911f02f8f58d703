#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "model/environment_recipe.hpp"
#include "util/result.hpp"

// Environments in the syntax of each shell. Every value stays text, whatever it holds.
namespace cuready {

/// `bash` stands for every POSIX shell.
enum class Shell : std::uint8_t { bash, zsh, fish, powershell, cmd };

std::string_view name_of(Shell shell);
/// Reads a name or a path: "zsh", "/bin/sh", "pwsh.exe".
std::optional<Shell> parse_shell(std::string_view text);

/// Statements that make these changes. It fails only for cmd, which cannot hold a line break.
Result<std::string> shell_script(Shell shell, const EnvironmentChanges& changes);

/// Statements for a start-up file, which put directories at the front of whatever a list holds
/// then, unless they lead it already. Not for cmd, which has no such file.
std::string startup_script(Shell shell, const EnvironmentRecipe& recipe, char separator);

}  // namespace cuready
