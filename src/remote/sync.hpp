#pragma once

#include "host/remote/shell_host.hpp"
#include "remote/sync_plan.hpp"
#include "remote/sync_result.hpp"

namespace cuready::remote {

/// Changes nothing.
Result<SyncResult> preview_sync(const HostReader& local, const HostReader& target,
                                const ProjectTree& tree, const Mirror& mirror);

/// Makes the mirror match the tree, in one round trip if it does already. Files are dated by the
/// target's own clock as they arrive, so that its build tools see what is new whatever ours says.
/// If it is cut short, the next one completes it.
Result<SyncResult> sync_tree(const HostReader& local, ShellHost& target, Console& console,
                             const ProjectTree& tree, const Mirror& mirror);

}  // namespace cuready::remote
