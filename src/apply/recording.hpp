#pragma once

#include <span>

#include "apply/journal.hpp"
#include "model/plan.hpp"

// What goes into an entry of the journal before and after files are written.
namespace cuready {

/// Saves all that undo needs to take back `changes` as well, and then writes the record.
///
/// A file of the entry may have been edited since cuready wrote it. That edit is merged into the
/// saved original or, if it is on cuready's own lines, saved whole.
Result<void> record_intent(Host& host, JournalEntry& entry, std::span<const FileChange> changes);

/// Notes that `changes` were made, and saves their bytes as the base for merging later edits.
Result<void> record_completion(Host& host, JournalEntry& entry,
                               std::span<const FileChange> changes);

}  // namespace cuready
