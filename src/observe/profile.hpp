#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/console.hpp"
#include "host/host.hpp"
#include "observe/analysis/profile.hpp"
#include "toolchain/prepare.hpp"

namespace cuready {

struct ProfileRequest {
  std::vector<std::string> command;
  Streams streams;
  /// Whether to keep single events as well as totals.
  bool wants_spans = false;
};

struct ProfiledRun {
  Outcome outcome;
  Profile profile;
};

struct ProfileResult {
  /// Nothing if the profiler could not be built, in which case the command was not run.
  std::optional<ProfiledRun> run;
  std::vector<Finding> findings;
};

/// Builds payload/profile/, and runs the command in an environment that is unchanged but for the
/// variables that inject it. It is an error if the command cannot be started.
Result<ProfileResult> profile_command(Host& host, Console& console, const Preparation& preparation,
                                      const ProfileRequest& request);

}  // namespace cuready
