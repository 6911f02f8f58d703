#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "host/console.hpp"
#include "host/host.hpp"
#include "remote/cross/board_files.hpp"

// The local copy of a board's headers and libraries, each under its path on the board.
namespace cuready::cross {

/// What a sysroot holds.
struct SysrootRecord {
  /// BoardPlaces::state when it was last made whole, or "" while it is not.
  std::string state;
  /// BoardFile::state by path.
  std::map<std::string, std::string, std::less<>> files;

  bool operator==(const SysrootRecord&) const = default;
};

std::string format_sysroot_record(const SysrootRecord& record);
/// Nothing for one that is damaged or of another version, which only costs a new copy.
std::optional<SysrootRecord> parse_sysroot_record(std::string_view text);

/// Brings the directory `sysroot` up to date, moving only what has changed. An interrupted copy is
/// taken up where it stopped.
Result<void> update_sysroot(Host& local, Host& board, Console& console, const BoardPlaces& places,
                            const std::string& sysroot);

}  // namespace cuready::cross
