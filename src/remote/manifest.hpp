#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "util/tar.hpp"

namespace cuready::remote {

/// For SentEntry::modified_here: no file has it, so the file is read to see if it has changed.
inline constexpr std::chrono::nanoseconds untrusted_time(-1);

/// What cuready sent under one name.
struct SentEntry {
  TarKind kind = TarKind::file;
  bool executable = false;
  /// An object file, a library or a program, which the target's build may make anew.
  bool compiled = false;
  /// It came from the target. That spares sending it back, and gives no right to delete it there.
  /// In the record of what was fetched, it means that cuready wrote the local file of that name.
  bool fetched = false;
  std::uint64_t size = 0;
  /// A fingerprint of its bytes or of a link's target, or "" while it may not have arrived.
  std::string contents;
  /// When it was last changed, by this machine's clock and by the target's. Each is only ever
  /// compared for equality with a time from the same clock.
  std::chrono::nanoseconds modified_here{};
  std::chrono::nanoseconds modified_there{};

  bool operator==(const SentEntry&) const = default;
};

/// By path from the tree's root. It is kept on the target, beside the copy that it describes.
using Manifest = std::map<std::string, SentEntry, std::less<>>;

std::string format_manifest(const Manifest& manifest);
/// What is damaged or of another version is left out, and so is sent again and never deleted.
Manifest parse_manifest(std::string_view bytes);

/// Whether `path` is relative, and stays under the directory that it is joined to.
bool stays_inside(std::string_view path);

}  // namespace cuready::remote
