#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "remote/mirror.hpp"
#include "remote/project_tree.hpp"

namespace cuready::remote {

/// What makes a mirror match its tree. Paths are from the root.
struct SyncPlan {
  /// Directories and links too, each after the directory that holds it.
  std::vector<std::string> to_send;
  /// Files and links that cuready sent, and that are gone here.
  std::vector<std::string> to_delete;
  /// Likewise directories, the deepest first. One that still holds something stays.
  std::vector<std::string> to_prune;
  /// What stays as it is there.
  Manifest kept;
};

/// An entry is sent if it has changed here or is missing there. So is a source that was edited
/// there, while what a build or a program has rewritten there is left alone.
Result<SyncPlan> plan_sync(const HostReader& local, const ProjectTree& tree,
                           const MirrorState& state);

/// SentEntry::modified_here for a file of that time. One that was written just now could be written
/// again within the same tick, so it gets a time that makes the next plan read it.
std::chrono::nanoseconds trusted_time(std::chrono::nanoseconds modified);

}  // namespace cuready::remote
