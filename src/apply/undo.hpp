#pragma once

#include <optional>
#include <string>

#include "host/host.hpp"
#include "model/plan.hpp"

namespace cuready {

struct UndoScope {
  /// Absolute.
  std::string directory;
  /// If there is no change under `directory`, one whose root is exactly this. May be "".
  std::string fallback_root;
};

/// Takes back, whole, the last change that cuready made to any file under the scope's directory.
/// Returns what was done, or with `dry_run` what would be, and nothing if there is no such change.
///
/// If any file has been edited since, it fails and touches none. After any other failure it can be
/// run again.
Result<std::optional<Plan>> undo_last_change(Host& host, const UndoScope& scope, bool dry_run);

}  // namespace cuready
