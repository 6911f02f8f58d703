#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "apply/undo.hpp"
#include "commands/undo/choice.hpp"

namespace cuready::undo {

/// One line of `undo --list`.
struct ListedChange {
  int number = 0;
  std::string summary;
  std::string root;
  std::size_t files = 0;
  /// When its record was last written, since the epoch.
  std::chrono::seconds time{};
  bool unfinished = false;
  bool root_is_gone = false;
};

struct ChangeList {
  /// The newest comes first.
  std::vector<ListedChange> changes;
  std::vector<DamagedEntry> damaged;
};

/// All the changes, or with a named place those that bear on it.
ChangeList list_journal(const HostReader& host, const UndoScope& scope);

struct UndoResult {
  /// Nothing if the scope has no change.
  std::optional<Undone> undone;
  /// Where the change was made, if its folder has moved since.
  std::optional<std::string> moved_from;
  /// If nothing was restored, the changes that the user may have meant.
  std::vector<ListedChange> others;
  /// The damaged entries that may belong to the scope and be newer than the chosen one.
  std::vector<DamagedEntry> damaged;
};

Result<UndoResult> undo_change(Host& host, const UndoScope& scope, UndoOptions options);

}  // namespace cuready::undo
