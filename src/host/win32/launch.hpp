#pragma once

#include <string>
#include <string_view>

#include "host/questions.hpp"

namespace cuready::win32 {

/// A Command in the form that CreateProcessW takes.
struct Launch {
  std::wstring program;
  std::wstring command_line;
  /// NAME=VALUE strings, each ended by a null.
  std::wstring environment;
  /// Empty for the current one.
  std::wstring directory;
};

/// Finds the program as PowerShell does: by PATH and PATHEXT, and never in the current directory
/// unless a path says so. A batch file is run by cmd.exe. A program not found is `absent`.
Result<Launch> plan_launch(const Command& command);

/// Whether Windows runs a file with this extension: ".exe", ".BAT"...
bool is_program_extension(std::string_view extension);

/// cuready's own, with the names in upper case.
Environment process_environment();

}  // namespace cuready::win32
