#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "host/console.hpp"
#include "host/host.hpp"
#include "workflow/prepare.hpp"

namespace cuready::porting {

/// The user's build command, ready to run any number of times.
struct BuildCommand {
  Command command;
  /// Whether it has the toolchain's environment rather than the user's own.
  bool has_toolchain_environment = false;
};

/// Where the user's shell already finds the chosen toolchain, the command gets no help, so that
/// its success shows that the tree builds without cuready. Make is told to go on after errors.
Result<BuildCommand> prepare_build(Host& host, const Preparation& preparation,
                                   const std::string& root, std::vector<std::string> words);

struct BuildRun {
  Outcome outcome;
  /// Both of its streams.
  std::string output;
  std::chrono::seconds time{};
};

/// Its output also goes to the console's standard error as it comes.
BuildRun run_build(Host& host, Console& console, const Command& build);

}  // namespace cuready::porting
