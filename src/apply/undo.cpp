#include "apply/undo.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <tuple>

#include "apply/journal.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

Result<std::optional<JournalEntry>> last_entry_for(const HostReader& host, const UndoScope& scope) {
  const std::string& directory = scope.directory;
  std::optional<JournalEntry> fallback;
  auto directories = journal_directories(host);
  std::ranges::reverse(directories);
  for (const std::string& candidate : directories) {
    auto entry = read_journal_entry(host, candidate);
    if (!entry && entry.error().kind != ErrorKind::absent) {
      return failure(entry.error());
    }
    const auto is_there = [&](const JournalFile& file) {
      return path::is_within(path::join(entry->root, file.path), directory);
    };
    if (entry && (entry->root == directory || std::ranges::any_of(entry->files, is_there))) {
      return std::move(*entry);
    }
    if (entry && !fallback && entry->root == scope.fallback_root) {
      fallback = std::move(*entry);
    }
  }
  return fallback;
}

Result<Plan> reversal_of(const HostReader& host, const JournalEntry& entry) {
  std::vector<std::string> paths;
  for (std::size_t i = 0; i < entry.files.size(); ++i) {
    paths.push_back(path::join(entry.root, entry.files[i].path));
    paths.push_back(entry.old_bytes_path(i));
  }
  auto contents = read_current(host, paths);
  if (!contents) {
    return failure(contents.error());
  }
  Plan plan{.summary = entry.summary, .root = entry.root};
  std::vector<std::string> edited;
  for (std::size_t i = 0; i < entry.files.size(); ++i) {
    const JournalFile& file = entry.files[i];
    auto& now = (*contents)[2 * i];
    auto& old = (*contents)[(2 * i) + 1];
    if (file.states.empty() || state_of(old) != file.states.front()) {
      return failure(ErrorKind::unreadable,
                     fmt::format("the saved copy of {} in {} is damaged; nothing was changed",
                                 file.path, entry.directory));
    }
    if (!has(file.states, state_of(now))) {
      edited.push_back(file.path);
    } else if (now != old) {
      plan.changes.push_back({file.path, std::move(now), std::move(old), file.executable});
    }
  }
  if (!edited.empty()) {
    return failure(ErrorKind::failed,
                   fmt::format("cannot undo \"{}\" in {} without losing later edits to {}; nothing "
                               "was changed. The earlier files are in {}",
                               entry.summary, entry.root, join(edited, ", "), entry.directory));
  }
  return plan;
}

Result<void> carry_out(Host& host, const Plan& plan, JournalEntry entry) {
  for (const FileChange& change : plan.changes) {
    if (auto done = write_change(host, plan.root, change); !done) {
      return done;
    }
  }
  // Deepest first. One that has gained other files stays, as does whatever took its place.
  std::ranges::sort(entry.made_directories, std::greater{});
  for (const std::string& directory : entry.made_directories) {
    const auto info = host.ask(StatFile{directory});
    if (info && info->kind == FileKind::directory && !info->is_link) {
      std::ignore = host.remove(directory);
    }
  }
  return host.remove(entry.record_path()).and_then([&] {
    return host.remove_tree(entry.directory);
  });
}

}  // namespace

Result<std::optional<Plan>> undo_last_change(Host& host, const UndoScope& scope, bool dry_run) {
  const auto place = host.ask(StatFile{scope.directory});
  if (!place) {
    return failure(place.error());
  }
  if (journal_directories(host).empty()) {
    return std::nullopt;
  }
  const auto lock = lock_journal(host);
  const auto fallback = host.ask(StatFile{scope.fallback_root});
  const UndoScope real_scope = {place->real_path, fallback ? fallback->real_path : ""};
  const auto entry = lock ? last_entry_for(host, real_scope) : failure(lock.error());
  if (!entry) {
    return failure(entry.error());
  }
  if (!*entry) {
    return std::nullopt;
  }
  auto plan = reversal_of(host, **entry);
  if (!plan) {
    return failure(plan.error());
  }
  if (const auto done = dry_run ? Result<void>() : carry_out(host, *plan, **entry); !done) {
    return failure(done.error());
  }
  return std::move(*plan);
}

}  // namespace cuready
