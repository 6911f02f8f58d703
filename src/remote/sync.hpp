#pragma once

#include "host/remote/shell_host.hpp"
#include "remote/sync_plan.hpp"
#include "remote/sync_result.hpp"

namespace cuready::remote {

/// Changes nothing.
Result<SyncResult> preview_sync(const HostReader& local, const HostReader& target,
                                const ProjectTree& tree, const Mirror& mirror);

/// Makes the mirror match the tree, in one round trip if it does already. The caller must hold the
/// mirror's lease. Only what cuready sent or has fetched is overwritten or deleted; anything else
/// in the way is moved aside.
///
/// Files are dated by the target's own clock as they arrive, so that its build tools see what is
/// new whatever ours says. If it is cut short, the next one completes it.
Result<SyncResult> sync_tree(const HostReader& local, ShellHost& target, Console& console,
                             const ProjectTree& tree, const Mirror& mirror);

/// For the moment between a build and its program. It notes which sent files the build rewrote, so
/// that the next sync does not put an outdated generated file back with a new date.
Result<void> note_rebuilt_files(Host& target, const Mirror& mirror);

}  // namespace cuready::remote
