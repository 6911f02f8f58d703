#pragma once

#include <string>
#include <vector>

#include "apply/journal.hpp"

// The whole journal, and which of its changes belong to a folder.
namespace cuready {

struct DamagedEntry {
  std::string directory;
  /// "" if not even that can be read.
  std::string root;
  Error error;
};

struct History {
  /// The newest comes first.
  std::vector<JournalEntry> entries;
  std::vector<DamagedEntry> damaged;
};

History read_history(const HostReader& host);

/// Whether a file under the entry's root holds bytes that the entry wrote.
bool is_in_effect(const HostReader& host, const JournalEntry& entry);

/// The entry as it would be had it been made in the real path `root`.
JournalEntry relocated(const HostReader& host, JournalEntry entry, const std::string& root);

/// The changes whose root is the real path `directory`, or was moved there, newest first. Each has
/// `directory` as its root.
std::vector<JournalEntry> changes_at(const HostReader& host, const History& history,
                                     const std::string& directory);

/// The newest of those, if it is unfinished.
std::optional<JournalEntry> unfinished_change_at(const HostReader& host,
                                                 const std::string& directory);

}  // namespace cuready
