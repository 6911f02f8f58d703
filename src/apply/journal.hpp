#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/host.hpp"
#include "model/plan.hpp"

// The undo journal. Under the state folder, undo/N/ is the Nth change. It holds journal.toml, and
// in old/K the earlier bytes of the Kth file named there. Without journal.toml it is nothing.
namespace cuready {

struct JournalFile {
  /// From the entry's root. Any bytes but NUL.
  std::string path;
  bool executable = false;
  /// As state_of() gives them: what it was, then everything that cuready may have left there.
  std::vector<std::string> states;
};

struct JournalEntry {
  std::string directory;
  std::string summary;
  std::string root;
  std::vector<JournalFile> files;
  /// Absolute paths of the directories that were made for new files.
  std::vector<std::string> made_directories;

  [[nodiscard]] std::string record_path() const { return directory + "/journal.toml"; }
  [[nodiscard]] std::string old_bytes_path(std::size_t file) const;
};

/// A fingerprint of a file's bytes, or "absent".
std::string state_of(const std::optional<std::string>& bytes);
/// The bytes of each file, or nothing for one that is absent.
Result<std::vector<std::optional<std::string>>> read_current(const HostReader& host,
                                                             const std::vector<std::string>& paths);

/// Makes one change, with no check and no record.
Result<void> write_change(Host& host, const std::string& root, const FileChange& change);

/// Keeps other cuready processes away from the journal.
Result<std::unique_ptr<FileLock>> lock_journal(Host& host);
/// The directories of all entries, oldest first, unfinished ones included.
std::vector<std::string> journal_directories(const HostReader& host);
std::string next_journal_directory(const HostReader& host);

Result<JournalEntry> read_journal_entry(const HostReader& host, const std::string& directory);
Result<void> write_journal_entry(Host& host, const JournalEntry& entry);

}  // namespace cuready
