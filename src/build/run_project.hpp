#pragma once

#include <string>
#include <vector>

#include "build/build_project.hpp"

namespace cuready {

struct RunRequest {
  std::string path = ".";
  /// What followed `--`; see build/invocation.hpp.
  std::vector<std::string> words;
  ToolchainRequest toolchain;
  /// Where the program's standard output goes. The build's always goes to standard error.
  Channel out = Channel::out;
};

/// Builds, then runs the program with cuready's own input, and explains a failure of either.
Result<RunResult> run_project(Host& host, Console& console, const RunRequest& request);

/// The two halves of that, for a build that is made in some other way.
BuildRequest build_request_of(const RunRequest& request);
Result<RunResult> run_built(Host& host, Console& console, const BuiltProject& built,
                            const RunRequest& request);

}  // namespace cuready
