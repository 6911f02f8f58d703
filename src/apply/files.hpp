#pragma once

#include <string>
#include <string_view>

#include "apply/journal.hpp"

// The steps on single files that apply/ shares. None of them saves anything, so nothing outside
// apply/ may use those that write.
namespace cuready {

/// An absent file is no error.
Result<FileBytes> read_bytes(const HostReader& host, const std::string& path);

/// `path` with every link resolved, as far as it exists.
std::string real_path_of(const HostReader& host, const std::string& path);

/// Creates a file that never has laxer permissions than `model` while it holds the bytes.
Result<void> create_like(Host& host, const std::string& path, std::string_view bytes,
                         const Inode& model);

/// Gives one of the entry's files earlier bytes. One that was removed gets its attributes back.
Result<void> put_back(Host& host, const JournalEntry& entry, const JournalFile& file,
                      const FileBytes& bytes);

/// Makes `path` another name of `existing`, atomically.
Result<void> replace_by_hard_link(Host& host, const std::string& path, const std::string& existing);

/// Removes the half-written files that a killed process left beside the entry's files. The journal
/// must be locked.
void remove_drafts(Host& host, const JournalEntry& entry);

}  // namespace cuready
