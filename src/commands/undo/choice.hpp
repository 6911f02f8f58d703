#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apply/history.hpp"

// Which change of the journal the user means.
namespace cuready::undo {

struct UndoScope {
  /// A folder or a file, by absolute path.
  std::string place;
  /// Whether the user typed it. Otherwise it is the working directory.
  bool is_named = false;
  /// The number that `undo --list` shows.
  std::optional<int> change;
};

/// The changes that were made in exactly that folder, if there are any, and otherwise those that
/// touched a file there. The home folder and a project never stand for each other. The newest
/// comes first.
std::vector<JournalEntry> changes_in_scope(const HostReader& host, const History& history,
                                           const UndoScope& scope);

/// The one to take back, if there is one. It is bad usage if several projects could be meant.
Result<std::optional<JournalEntry>> choose_change(const HostReader& host, const History& history,
                                                  const UndoScope& scope);

}  // namespace cuready::undo
