#include "apply/recording.hpp"

#include <map>
#include <tuple>

#include "apply/files.hpp"
#include "apply/journal_record.hpp"
#include "apply/reversal.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"

namespace cuready {
namespace {

Result<void> take_in_edit(Host& host, const JournalEntry& entry, JournalFile& file) {
  const auto now = read_bytes(host, entry.path_of(file));
  if (!now || has(file.states, state_of(*now))) {
    return {};
  }
  const auto reversal = reversal_of(host, entry, file, *now);
  const auto saved =
      reversal.and_then([&](const auto&) { return save_version(host, entry, *now); });
  if (!saved) {
    return failure(saved.error());
  }
  if (reversal->edit != LaterEdit::overlapping) {
    const auto merged = save_version(host, entry, reversal->bytes);
    if (!merged) {
      return failure(merged.error());
    }
    file.original = *merged;
    file.states = {state_of(reversal->bytes)};
  } else if (*now) {
    file.edits.push_back(state_of(*now));
  }
  file.latest = state_of(*now);
  add_once(file.states, file.latest);
  return {};
}

JournalFile describe_original(Host& host, const JournalEntry& entry, const FileChange& change,
                              const std::string& copy) {
  JournalFile file{.path = change.path, .states = {state_of(change.before)}, .original = copy};
  const std::string path = entry.path_of(file);
  const auto info = host.ask(StatFile{path});
  file.executable = info && info->executable;
  file.inode = inode_of(host, path);
  if (file.inode && file.inode->links > 1) {
    // This fails if the journal is on another disk. Undo then joins only the entry's own files.
    std::ignore = make_hard_link(host, entry.link_to_original(file), path);
  }
  return file;
}

void note_missing_directories(const HostReader& host, JournalEntry& entry,
                              const std::string& file) {
  for (std::string parent = path::parent(file);
       parent != path::parent(parent) && !host.ask(StatFile{parent});
       parent = path::parent(parent)) {
    add_once(entry.made_directories, parent);
  }
}

std::map<std::string, std::size_t> places_by_path(const JournalEntry& entry) {
  std::map<std::string, std::size_t> places;
  for (const JournalFile& file : entry.files) {
    places.emplace(file.path, places.size());
  }
  return places;
}

}  // namespace

Result<void> record_intent(Host& host, JournalEntry& entry, std::span<const FileChange> changes) {
  for (JournalFile& file : entry.files) {
    file.before_write.clear();
    if (auto taken = take_in_edit(host, entry, file); !taken) {
      return taken;
    }
  }
  auto places = places_by_path(entry);
  for (const FileChange& change : changes) {
    const auto copy = save_version(host, entry, change.before);
    if (!copy) {
      return failure(copy.error());
    }
    const auto [place, is_new] = places.try_emplace(change.path, entry.files.size());
    if (is_new) {
      entry.files.push_back(describe_original(host, entry, change, *copy));
    }
    JournalFile& file = entry.files[place->second];
    file.before_write = state_of(change.before);
    file.latest = state_of(change.after);
    add_once(file.states, file.latest);
    if (!change.before) {
      note_missing_directories(host, entry, entry.path_of(file));
    }
  }
  entry.unfinished = true;
  return write_journal_entry(host, entry);
}

Result<void> record_completion(Host& host, JournalEntry& entry,
                               std::span<const FileChange> changes) {
  const auto places = places_by_path(entry);
  for (const FileChange& change : changes) {
    JournalFile& file = entry.files[places.at(change.path)];
    file.before_write.clear();
    if (!change.before) {
      const auto info = host.ask(StatFile{entry.path_of(file)});
      file.through_link = info && info->is_link;
    }
    // Without this copy a later edit is kept whole and not merged, which loses nothing.
    std::ignore = save_version(host, entry, change.after);
  }
  if (entry.root_id.empty()) {
    entry.root_id = inode_of(host, entry.root).value_or(Inode()).id;
  }
  return write_journal_entry(host, entry);
}

}  // namespace cuready
