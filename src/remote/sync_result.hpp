#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace cuready {

/// What sending a project to a target did, or would do. It names files and links, and no directory.
struct SyncResult {
  std::vector<std::string> sent;
  std::uint64_t bytes = 0;
  std::vector<std::string> deleted;
  /// The copy's root there with its links resolved, as a build tool may print it.
  std::string real_root;
};

}  // namespace cuready
