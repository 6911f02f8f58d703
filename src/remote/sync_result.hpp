#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cuready::remote {

/// What sending a project to a target did, or would do. Names are paths from the tree's root.
struct SyncResult {
  /// Files and links, and no directory.
  std::vector<std::string> sent;
  std::uint64_t bytes = 0;
  std::vector<std::string> deleted;
  /// What was made or changed on the target and stood in the way. It lies under `kept_in` now.
  std::vector<std::string> kept;
  std::string kept_in;
  /// The copy's root there, and the same with its links resolved, as a build tool may print it.
  std::string root;
  std::string real_root;
};

}  // namespace cuready::remote
