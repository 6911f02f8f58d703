#pragma once

#include <string>

#include "apply/journal.hpp"

// The file journal.toml of one entry. Version 2 is written, and version 1 is read as well.
namespace cuready {

/// A directory without a record is `absent`.
Result<JournalEntry> read_journal_entry(const HostReader& host, const std::string& directory);
Result<void> write_journal_entry(Host& host, const JournalEntry& entry);

/// The root that a damaged record still shows, or "".
std::string legible_root(const HostReader& host, const std::string& directory);

}  // namespace cuready
