#include "apply/roll_back.hpp"

#include <utility>
#include <vector>

#include "apply/files.hpp"
#include "apply/history.hpp"

namespace cuready {
namespace {

using EarlierBytes = std::vector<std::pair<const JournalFile*, FileBytes>>;

/// A file that was edited since may rest on the rest of the round, so then nothing goes back.
EarlierBytes written_in_last_round(const HostReader& host, const JournalEntry& entry) {
  EarlierBytes written;
  for (const JournalFile& file : entry.files) {
    if (file.before_write.empty()) {
      continue;
    }
    const auto now = read_bytes(host, entry.path_of(file));
    auto before = saved_version(host, entry, file, file.before_write);
    if (!now || !before || (*now != *before && state_of(*now) != file.latest)) {
      return {};
    }
    if (*now != *before) {
      written.emplace_back(&file, std::move(*before));
    }
  }
  return written;
}

}  // namespace

Result<void> roll_back_interrupted_round(Host& host, const std::string& root) {
  const std::string real_root = real_path_of(host, root);
  if (!unfinished_change_at(host, real_root)) {
    return {};
  }
  const auto lock = lock_journal(host);
  if (!lock) {
    return failure(lock.error());
  }
  // Another process may have been writing, and have finished by now.
  const auto entry = unfinished_change_at(host, real_root);
  if (!entry || entry->kind != ChangeKind::port) {
    return {};
  }
  remove_drafts(host, *entry);
  for (const auto& [file, bytes] : written_in_last_round(host, *entry)) {
    if (auto restored = put_back(host, *entry, *file, bytes); !restored) {
      return restored;
    }
  }
  return {};
}

}  // namespace cuready
