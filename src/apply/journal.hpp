#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/host.hpp"
#include "host/inodes.hpp"

// The undo journal. Under the state folder, undo/N/ is the Nth change. It holds the record
// journal.toml, and in bytes/STATE each version of a file that the record names. A directory
// without a record is no entry.
namespace cuready {

/// A file's bytes, or nothing for a file that does not exist.
using FileBytes = std::optional<std::string>;

/// A fingerprint of a file's bytes, or "absent".
std::string state_of(const FileBytes& bytes);

enum class ChangeKind : std::uint8_t {
  port,
  /// Files gave way to a program's results. Those cannot be made again, so undo keeps them too.
  results,
  other,
};

struct JournalFile {
  /// From the entry's root. Any bytes but NUL.
  std::string path;
  /// The state that undo restores, and then every state that undo may overwrite.
  std::vector<std::string> states;
  /// Where the bytes of the first state are, from the entry's directory.
  std::string original;
  /// The state that cuready wrote or saw last.
  std::string latest;
  /// While a write of this file may be under way, the state before it. Otherwise "".
  std::string before_write;
  /// The states in which the user left it between two writes, where those edits and cuready's
  /// fall on the same lines. Undo puts them beside the file.
  std::vector<std::string> edits;
  bool executable = false;
  /// Whether the path is a symbolic link through which cuready created the file.
  bool through_link = false;
  std::optional<Inode> inode;
};

struct JournalEntry {
  std::string directory;
  std::string summary;
  ChangeKind kind = ChangeKind::other;
  /// With every link resolved.
  std::string root;
  /// The root's Inode::id, by which it is known after a move, or "".
  std::string root_id;
  /// Whether the command that makes the change, or takes it back, has not come to its end.
  bool unfinished = false;
  std::vector<JournalFile> files;
  /// The directories that were made for new files, by absolute path.
  std::vector<std::string> made_directories;

  [[nodiscard]] int number() const;
  [[nodiscard]] std::string record_path() const { return directory + "/journal.toml"; }
  /// An unfinished port keeps the notes of its edits here.
  [[nodiscard]] std::string port_notes_path() const { return directory + "/unfinished-port.toml"; }
  [[nodiscard]] std::string path_of(const JournalFile& file) const;
  /// A file that had other hard links has one here too, so that undo can join it to them again.
  [[nodiscard]] std::string link_to_original(const JournalFile& file) const;
};

std::string journal_folder(const HostFacts& facts);
/// Keeps other cuready processes away from the journal.
Result<std::unique_ptr<FileLock>> lock_journal(Host& host);
/// The numbered directories, oldest first, those without a record included.
std::vector<std::string> journal_directories(const HostReader& host);
/// Makes the private directory of the next entry. The journal must be locked.
Result<std::string> make_entry_directory(Host& host);
Result<void> remove_entry(Host& host, const std::string& directory);

/// Keeps a version of a file in the entry, and gives its path from the entry's directory.
Result<std::string> save_version(Host& host, const JournalEntry& entry, const FileBytes& bytes);
/// Fails unless the entry holds exactly the bytes of that state.
Result<FileBytes> saved_version(const HostReader& host, const JournalEntry& entry,
                                const JournalFile& file, const std::string& state);

}  // namespace cuready
