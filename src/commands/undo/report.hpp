#pragma once

#include <chrono>

#include "commands/undo/undo.hpp"
#include "output/report.hpp"

namespace cuready::undo {

Report undo_report(const UndoResult& result, const UndoScope& scope, bool dry_run);
/// `now` counts from the epoch.
Report list_report(const ChangeList& list, std::chrono::seconds now);

}  // namespace cuready::undo
