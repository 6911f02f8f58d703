#pragma once

#include <string>
#include <vector>

#include "apply/journal.hpp"
#include "model/plan.hpp"

namespace cuready {

struct UndoOptions {
  bool dry_run = false;
  /// Whether to go on although files were edited since. The edits are merged, or kept beside.
  bool keep_edits = false;
};

/// What an undo did, or with `dry_run` would do.
struct Undone {
  /// It has no changes if every file was as before already.
  Plan plan;
  /// The files in which later edits stay, from the root.
  std::vector<std::string> merged;
  /// The absolute paths of the copies that hold edits which could not be merged.
  std::vector<std::string> kept;
};

/// Takes back one entry whole, and removes it from the journal, which must be locked. An entry
/// that has nothing to restore stays, since its files may come back from a stash or a branch.
///
/// If a file has been edited since, it fails and touches none, unless `keep_edits` is set. After
/// any other failure it can be run again.
Result<Undone> undo_entry(Host& host, const JournalEntry& entry, UndoOptions options);

/// Whether undo_entry() would find every file as it was before.
bool restores_nothing(const HostReader& host, const JournalEntry& entry);

}  // namespace cuready
