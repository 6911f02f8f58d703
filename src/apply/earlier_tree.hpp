#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "host/host.hpp"
#include "model/plan.hpp"

namespace cuready {

/// How a tree differs from what it would be without its ports.
struct EarlierTree {
  /// Each has a path from the tree's root, in `before` the bytes of today, and in `after` those
  /// from before the first port. No later edit is in them, so that a comparison checks that too.
  std::vector<FileChange> changes;
  /// When the first port ended, since the epoch.
  std::chrono::nanoseconds ported{};
};

/// Works it out from the journal, over every port that changed a file under `directory` and was not
/// undone, and changes nothing. There is none if no such port is on record.
Result<std::optional<EarlierTree>> tree_before_port(const HostReader& host,
                                                    const std::string& directory);

}  // namespace cuready
