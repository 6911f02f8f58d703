#pragma once

#include "build/run_project.hpp"
#include "host/remote/shell_host.hpp"
#include "remote/cross/build.hpp"

namespace cuready {

/// Runs what cross_build() sent, among a copy of the project's files, as `run --on` would.
Result<RunResult> run_cross_built(Host& local, remote::ShellHost& board, Console& console,
                                  const CrossBuild& build, const RunRequest& request);

}  // namespace cuready
