#include "apply/undo.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <tuple>

#include "apply/files.hpp"
#include "apply/journal_record.hpp"
#include "apply/overwrite.hpp"
#include "apply/reversal.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

struct Restoration {
  const JournalFile* file = nullptr;
  FileBytes now;
  Reversal reversal;
  /// The versions of the user's that the reversal lacks.
  std::vector<std::string> kept;

  [[nodiscard]] bool has_work() const { return now != reversal.bytes || !kept.empty(); }
};

Result<Restoration> restoration_of(const HostReader& host, const JournalEntry& entry,
                                   const JournalFile& file) {
  auto now = read_bytes(host, entry.path_of(file));
  auto reversal =
      now.and_then([&](const FileBytes& bytes) { return reversal_of(host, entry, file, bytes); });
  if (!reversal) {
    return failure(reversal.error());
  }
  Restoration restoration{.file = &file, .now = std::move(*now), .reversal = std::move(*reversal)};
  for (const std::string& state : file.edits) {
    auto edit = saved_version(host, entry, file, state);
    if (!edit) {
      return failure(edit.error());
    }
    restoration.kept.push_back(edit->value_or(""));
  }
  const bool holds_results =
      entry.kind == ChangeKind::results && restoration.now != restoration.reversal.bytes;
  if (restoration.now && (holds_results || restoration.reversal.edit == LaterEdit::overlapping)) {
    restoration.kept.push_back(*restoration.now);
  }
  return restoration;
}

Result<std::vector<Restoration>> restorations_of(const HostReader& host,
                                                 const JournalEntry& entry) {
  std::vector<Restoration> restorations;
  for (const JournalFile& file : entry.files) {
    auto restoration = restoration_of(host, entry, file);
    if (!restoration) {
      return failure(restoration.error());
    }
    if (restoration->has_work()) {
      restorations.push_back(std::move(*restoration));
    }
  }
  return restorations;
}

/// Puts files back, with their attributes and their hard links.
class Restorer {
 public:
  Restorer(Host& host, const JournalEntry& entry) : host_(&host), entry_(&entry) {}

  Result<void> restore(const Restoration& restoration) {
    const JournalFile& file = *restoration.file;
    const FileBytes& bytes = restoration.reversal.bytes;
    const std::string path = entry_->path_of(file);
    if (!holds(path, restoration.now)) {
      return failure(ErrorKind::failed, path + " has changed since cuready read it; try again");
    }
    if (bytes && file.inode && file.inode->links > 1 && joins_its_links(file, bytes)) {
      // The old date would let Make keep objects that were built from the later bytes.
      return touch_files(*host_, {path});
    }
    return put_back(*host_, *entry_, file, bytes);
  }

 private:
  [[nodiscard]] bool holds(const std::string& path, const FileBytes& bytes) const {
    const auto present = read_bytes(*host_, path);
    return present && *present == bytes;
  }

  /// A link that was edited in the meantime stays apart.
  bool joins_its_links(const JournalFile& file, const FileBytes& bytes) {
    const std::string path = entry_->path_of(file);
    const std::string first = first_restored_.try_emplace(file.inode->id, path).first->second;
    return std::ranges::any_of(
        std::array{entry_->link_to_original(file), first}, [&](const std::string& twin) {
          return holds(twin, bytes) && replace_by_hard_link(*host_, path, twin);
        });
  }

  Host* host_;
  const JournalEntry* entry_;
  /// By Inode::id.
  std::map<std::string, std::string> first_restored_;
};

/// One that has gained other files stays, as does whatever took its place.
void remove_made_directories(Host& host, std::vector<std::string> directories) {
  std::ranges::sort(directories, std::greater{});
  for (const std::string& directory : directories) {
    const auto info = host.ask(StatFile{directory});
    if (info && info->kind == FileKind::directory && !info->is_link) {
      std::ignore = host.remove(directory);
    }
  }
}

Result<void> carry_out(Host& host, const JournalEntry& entry,
                       const std::vector<Restoration>& restorations, Undone& undone) {
  // A kill after the last file then leaves an entry that the next undo passes over.
  JournalEntry begun = entry;
  begun.unfinished = true;
  std::ignore = write_journal_entry(host, begun);
  std::ignore = host.remove(entry.port_notes_path());

  Restorer restorer(host, entry);
  for (const Restoration& restoration : restorations) {
    for (const std::string& version : restoration.kept) {
      auto copy = keep_beside(host, entry.path_of(*restoration.file), version);
      if (!copy) {
        return failure(copy.error());
      }
      undone.kept.push_back(std::move(*copy));
    }
    if (auto restored = restorer.restore(restoration); !restored) {
      return restored;
    }
  }
  remove_drafts(host, entry);
  remove_made_directories(host, entry.made_directories);
  return remove_entry(host, entry.directory);
}

}  // namespace

Result<Undone> undo_entry(Host& host, const JournalEntry& entry, UndoOptions options) {
  const auto restorations = restorations_of(host, entry);
  if (!restorations) {
    return failure(restorations.error());
  }
  Undone undone{.plan = {.summary = entry.summary, .root = entry.root}};
  std::vector<std::string> edited;
  for (const Restoration& restoration : *restorations) {
    const JournalFile& file = *restoration.file;
    undone.plan.changes.push_back(
        {file.path, restoration.now, restoration.reversal.bytes, file.executable});
    if (restoration.reversal.edit != LaterEdit::none) {
      edited.push_back(file.path);
    }
    if (restoration.reversal.edit == LaterEdit::elsewhere) {
      undone.merged.push_back(file.path);
    }
    if (options.dry_run && !restoration.kept.empty()) {
      undone.kept.push_back(entry.path_of(file) + ".kept");
    }
  }
  if (!edited.empty() && !options.keep_edits) {
    return failure(ErrorKind::failed,
                   fmt::format("cannot undo \"{}\" in {} without losing later edits to {}; nothing "
                               "was changed. Add --keep-edits to undo it and keep them",
                               entry.summary, entry.root, join(edited, ", ")));
  }
  if (options.dry_run) {
    return undone;
  }
  if (restorations->empty()) {
    if (entry.unfinished) {
      remove_drafts(host, entry);
      remove_made_directories(host, entry.made_directories);
    }
    return undone;
  }
  return carry_out(host, entry, *restorations, undone).map([&] { return undone; });
}

bool restores_nothing(const HostReader& host, const JournalEntry& entry) {
  const auto restorations = restorations_of(host, entry);
  return restorations && restorations->empty();
}

}  // namespace cuready
