#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host/host.hpp"
#include "model/plan.hpp"

namespace cuready {

/// How a tree differs from what it would be without its ports.
struct EarlierTree {
  /// Each has a path from the tree's root, in `before` the bytes of today, and in `after` those
  /// without the ports. The user's later edits to other lines are in both.
  std::vector<FileChange> changes;
  /// The files in which a port's own lines were edited since. Their `after` lacks that edit.
  std::vector<std::string> edited;
};

/// Works it out from the journal, over every port that changed a file under `directory` and was not
/// undone, and changes nothing. There is none if no such port is on record.
Result<std::optional<EarlierTree>> tree_before_port(const HostReader& host,
                                                    const std::string& directory);

}  // namespace cuready
