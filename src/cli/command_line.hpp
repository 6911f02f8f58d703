#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "commands/common/subcommand.hpp"

namespace cuready::cli {

struct Invocation {
  /// Null if only `help` was asked for.
  std::unique_ptr<Subcommand> command;
  std::string help;
  bool yes = false;
};

/// "1.0.0"
std::string_view program_version();

/// Whether `--json` is among cuready's own arguments. It can be told even if they are wrong.
bool wants_json(std::span<const std::string> arguments);

/// `arguments` excludes the program's name.
Result<Invocation> parse_command_line(std::span<const std::string> arguments,
                                      std::span<const CommandEntry> commands, const Style& style);

}  // namespace cuready::cli
