#pragma once

#include <string>

#include "commands/common/subcommand.hpp"
#include "model/plan.hpp"

namespace cuready::cli {

/// What became of the block in the shell's start-up file.
struct StartupChange {
  /// It is "" if the file has this block already.
  std::string file;
  std::string block;
  /// It is false after a dry run.
  bool written = false;
};

/// Shows a plan of persist_environment_plan(), asks, and applies it.
Result<StartupChange> persist_environment(Context& context, const Plan& plan, bool dry_run);

std::string startup_change_text(const StartupChange& change, const HostFacts& facts);

}  // namespace cuready::cli
