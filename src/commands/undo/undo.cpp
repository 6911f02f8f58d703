#include "commands/undo/undo.hpp"

#include "apply/files.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"

namespace cuready::undo {
namespace {

ListedChange listed(const HostReader& host, const JournalEntry& entry) {
  const auto record = host.ask(StatFile{entry.record_path()});
  return {.number = entry.number(),
          .summary = entry.summary,
          .root = entry.root,
          .files = entry.files.size(),
          .time = std::chrono::floor<std::chrono::seconds>(record.value_or(FileInfo()).modified),
          .unfinished = entry.unfinished,
          .root_is_gone = !host.ask(StatFile{entry.root})};
}

/// These are the older changes in the scope, and those whose folder may have been moved here.
std::vector<ListedChange> other_candidates(const HostReader& host, const History& history,
                                           const UndoScope& scope, int chosen) {
  std::vector<ListedChange> others;
  for (const JournalEntry& entry : changes_in_scope(host, history, scope)) {
    if (entry.number() < chosen) {
      others.push_back(listed(host, entry));
    }
  }
  for (const JournalEntry& entry : history.entries) {
    if (ListedChange change = listed(host, entry); chosen == 0 && change.root_is_gone) {
      others.push_back(std::move(change));
    }
  }
  return others;
}

}  // namespace

ChangeList list_journal(const HostReader& host, const UndoScope& scope) {
  History history = read_history(host);
  const std::string place = real_path_of(host, scope.place);
  const auto in_scope = changes_in_scope(host, history, scope);
  ChangeList list{.damaged = std::move(history.damaged)};
  for (const JournalEntry& entry : history.entries) {
    const JournalEntry* here = find_first(
        in_scope, [&](const JournalEntry& other) { return other.directory == entry.directory; });
    if (here != nullptr || !scope.is_named || path::is_within(entry.root, place)) {
      list.changes.push_back(listed(host, here != nullptr ? *here : entry));
    }
  }
  return list;
}

Result<UndoResult> undo_change(Host& host, const UndoScope& scope, UndoOptions options) {
  if (const auto place = host.ask(StatFile{scope.place}); !place) {
    return failure(place.error());
  }
  if (journal_directories(host).empty() && !scope.change) {
    return UndoResult();
  }
  const auto lock = options.dry_run ? nullptr : lock_journal(host);
  if (!lock) {
    return failure(lock.error());
  }
  const History history = read_history(host);
  const auto chosen = choose_change(host, history, scope);
  if (!chosen) {
    return failure(chosen.error());
  }
  const int number = *chosen ? (*chosen)->number() : 0;
  UndoResult result;
  for (const DamagedEntry& entry : history.damaged) {
    if ((entry.root.empty() || entry.root == real_path_of(host, scope.place)) &&
        JournalEntry{.directory = entry.directory}.number() > number) {
      result.damaged.push_back(entry);
    }
  }
  if (*chosen) {
    auto undone = undo_entry(host, **chosen, options);
    if (!undone) {
      return failure(undone.error());
    }
    result.undone = std::move(*undone);
    const JournalEntry* stored = find_first(
        history.entries, [&](const JournalEntry& entry) { return entry.number() == number; });
    result.moved_from =
        stored->root != (*chosen)->root ? std::optional(stored->root) : std::nullopt;
  }
  if (!result.undone || result.undone->plan.changes.empty()) {
    result.others = other_candidates(host, history, scope, number);
  }
  return result;
}

}  // namespace cuready::undo
