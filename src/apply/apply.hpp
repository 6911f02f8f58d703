#pragma once

#include <optional>
#include <string>

#include "host/host.hpp"
#include "model/plan.hpp"

namespace cuready {

/// Names one entry of the undo journal. It is empty after a plan with no changes.
struct JournalId {
  std::string directory;
};

/// Checks that every file is as the plan expects, records the old bytes, and only then replaces
/// each file atomically. However far it gets, undo() restores what it changed.
///
/// With `extend`, the plan joins that earlier entry, and one undo takes back both.
Result<JournalId> apply_plan(Host& host, const Plan& plan,
                             const std::optional<JournalId>& extend = std::nullopt);

}  // namespace cuready
