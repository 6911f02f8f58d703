#pragma once

#include "build/run_project.hpp"
#include "commands/common/workspace_option.hpp"

namespace cuready::cli {

/// Starts the program of a build that has succeeded as a job on `target`, which holds `workspace`.
Result<WorkResult> run_detached(Context& context, const Target& target, const Workspace& workspace,
                                const BuiltProject& built, const RunRequest& request);

}  // namespace cuready::cli
