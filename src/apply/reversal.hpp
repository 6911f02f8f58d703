#pragma once

#include <cstdint>

#include "apply/journal.hpp"

namespace cuready {

/// What someone else has done to a file since cuready wrote it.
enum class LaterEdit : std::uint8_t {
  /// Nothing, or only outside cuready's block of a start-up file.
  none,
  /// Other lines than cuready's have changed, and the reversal carries them over.
  elsewhere,
  /// cuready's own lines have changed, or the file is gone. The reversal lacks that edit.
  overlapping,
};

/// A file without what one entry of the journal did to it.
struct Reversal {
  FileBytes bytes;
  LaterEdit edit = LaterEdit::none;
};

/// `now` is what the file holds. It fails if the saved original is damaged.
Result<Reversal> reversal_of(const HostReader& host, const JournalEntry& entry,
                             const JournalFile& file, const FileBytes& now);

}  // namespace cuready
