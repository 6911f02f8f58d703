#include "apply/history.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "apply/files.hpp"
#include "apply/journal_record.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"

namespace cuready {
namespace {

/// A folder at the time of a change: its path and its Inode::id.
using FormerRoot = std::pair<std::string, std::string>;

FormerRoot former_root(const JournalEntry& entry) {
  return {entry.root, entry.root_id};
}

/// "" for a file that cannot be read, which is no state.
std::string present_state(const HostReader& host, const JournalEntry& entry,
                          const JournalFile& file) {
  return read_bytes(host, entry.path_of(file)).map(state_of).value_or("");
}

std::string id_of_folder(const HostReader& host, const std::string& directory) {
  return inode_of(host, directory).value_or(Inode()).id;
}

/// The folders that were renamed to `directory`, whose id is `id`.
std::set<FormerRoot> renamed_roots(const HostReader& host, const History& history,
                                   const std::string& directory, const std::string& id) {
  std::set<FormerRoot> roots;
  for (const JournalEntry& entry : history.entries) {
    // An id can be given out again, so the files must agree.
    if (!id.empty() && entry.root_id == id && entry.root != directory &&
        is_in_effect(host, relocated(host, entry, directory))) {
      roots.insert(former_root(entry));
    }
  }
  return roots;
}

/// A move to another disk keeps no id. It shows in that the old place is gone and every file is
/// here as cuready left it. Two different projects can be ported to the same bytes, so only one
/// may fit.
std::set<FormerRoot> carried_root(const HostReader& host, const History& history,
                                  const std::string& directory) {
  std::set<FormerRoot> roots;
  for (const JournalEntry& entry : history.entries) {
    if (host.ask(StatFile{entry.root})) {
      continue;
    }
    const JournalEntry here = relocated(host, entry, directory);
    const auto is_known = [&](const JournalFile& file) {
      return has(file.states, present_state(host, here, file));
    };
    if (std::ranges::all_of(here.files, is_known) && is_in_effect(host, here)) {
      roots.insert(former_root(entry));
    }
  }
  return roots.size() == 1 ? roots : std::set<FormerRoot>();
}

}  // namespace

History read_history(const HostReader& host) {
  History history;
  const std::vector<std::string> directories = journal_directories(host);
  for (const std::string& directory : std::views::reverse(directories)) {
    if (auto entry = read_journal_entry(host, directory)) {
      history.entries.push_back(std::move(*entry));
    } else if (entry.error().kind != ErrorKind::absent) {
      history.damaged.push_back({directory, legible_root(host, directory), entry.error()});
    }
  }
  return history;
}

bool is_in_effect(const HostReader& host, const JournalEntry& entry) {
  return std::ranges::any_of(entry.files, [&](const JournalFile& file) {
    const std::string state = path::is_absolute(file.path) ? "" : present_state(host, entry, file);
    return state != file.states.front() && state != state_of(std::nullopt) &&
           has(file.states, state);
  });
}

JournalEntry relocated(const HostReader& host, JournalEntry entry, const std::string& root) {
  if (entry.root == root) {
    return entry;
  }
  std::erase_if(entry.made_directories,
                [&](const std::string& made) { return !path::is_within(made, entry.root); });
  for (std::string& made : entry.made_directories) {
    made = made == entry.root ? root : path::join(root, path::relative_to(made, entry.root));
  }
  entry.root = root;
  entry.root_id = id_of_folder(host, root);
  return entry;
}

std::vector<JournalEntry> changes_at(const HostReader& host, const History& history,
                                     const std::string& directory) {
  const std::string id = id_of_folder(host, directory);
  std::set<FormerRoot> moved = renamed_roots(host, history, directory, id);
  if (moved.empty() && std::ranges::count(history.entries, directory, &JournalEntry::root) == 0) {
    moved = carried_root(host, history, directory);
  }
  std::vector<JournalEntry> entries;
  for (const JournalEntry& entry : history.entries) {
    // Where another folder has taken this name, the name's earlier changes went with their own.
    const bool is_own = entry.root == directory && (moved.empty() || entry.root_id == id);
    if (is_own || moved.contains(former_root(entry))) {
      entries.push_back(relocated(host, entry, directory));
    }
  }
  return entries;
}

std::optional<JournalEntry> unfinished_change_at(const HostReader& host,
                                                 const std::string& directory) {
  auto entries = changes_at(host, read_history(host), directory);
  if (entries.empty() || !entries.front().unfinished) {
    return std::nullopt;
  }
  return std::move(entries.front());
}

}  // namespace cuready
