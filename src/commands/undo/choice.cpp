#include "commands/undo/choice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "apply/files.hpp"
#include "apply/undo.hpp"
#include "host/home.hpp"
#include "host/typed_path.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::undo {
namespace {

/// A folder that holds one of these is a project, with all that lies below it.
constexpr auto project_marks =
    std::to_array<const char*>({".git", "cuready.toml", "*akefile", "CMakeLists.txt", "setup.py",
                                "pyproject.toml", "*.sln", "*.vcxproj"});
/// These speak only for their own folder, since stray sources lie in many places.
constexpr auto source_marks = std::to_array<const char*>({"*.cu", "*.cuh", "*.cpp", "*.c", "src"});

bool is_folder(const HostReader& host, const std::string& place) {
  const auto info = host.ask(StatFile{place});
  return info && info->kind == FileKind::directory;
}

bool is_in_project(const HostReader& host, const std::string& folder, const std::string& home) {
  std::vector<FindFiles> searches;
  for (const char* mark : source_marks) {
    searches.push_back({folder, mark});
  }
  for (std::string above = folder; above != home && above != path::parent(above);
       above = path::parent(above)) {
    for (const char* mark : project_marks) {
      searches.push_back({above, mark});
    }
  }
  return std::ranges::any_of(host.ask_each(searches),
                             [](const auto& found) { return found && !found->empty(); });
}

std::vector<JournalEntry> changes_under(const History& history, const std::string& place,
                                        const std::string& real_place) {
  std::vector<JournalEntry> entries;
  std::ranges::copy_if(history.entries, std::back_inserter(entries), [&](const auto& entry) {
    return std::ranges::any_of(entry.files, [&](const JournalFile& file) {
      return path::is_within(entry.path_of(file), real_place) ||
             path::is_within(entry.path_of(file), place);
    });
  });
  return entries;
}

Result<std::optional<JournalEntry>> numbered_change(const HostReader& host, const History& history,
                                                    const UndoScope& scope) {
  const auto has_number = [&](const JournalEntry& entry) { return entry.number() == scope.change; };
  const auto in_scope = changes_in_scope(host, history, scope);
  if (const JournalEntry* entry = find_first(in_scope, has_number)) {
    return *entry;
  }
  const JournalEntry* entry = find_first(history.entries, has_number);
  if (entry == nullptr) {
    return failure(ErrorKind::usage,
                   fmt::format("there is no change {}; `cuready undo --list` shows those that can "
                               "be undone",
                               *scope.change));
  }
  const bool is_in_place = is_folder(host, entry->root);
  if (is_in_place && !scope.is_named) {
    return *entry;
  }
  if (!is_in_place && scope.is_named && is_folder(host, scope.place)) {
    return relocated(host, *entry, real_path_of(host, scope.place));
  }
  return failure(ErrorKind::usage,
                 fmt::format("change {} was made in {}, {}", *scope.change, entry->root,
                             is_in_place ? "and not in " + scope.place
                                         : "which is gone; name the folder that it has become"));
}

}  // namespace

std::vector<JournalEntry> changes_in_scope(const HostReader& host, const History& history,
                                           const UndoScope& scope) {
  if (!is_folder(host, scope.place)) {
    const std::string folder = real_path_of(host, path::parent(scope.place));
    return changes_under(history, scope.place, path::join(folder, path::file_name(scope.place)));
  }
  const std::string folder = real_path_of(host, scope.place);
  const std::string home = real_path_of(host, home_of(host.facts()));
  std::vector<JournalEntry> entries = changes_at(host, history, folder);
  if (!entries.empty() || folder == home) {
    return entries;
  }
  entries = changes_under(history, scope.place, folder);
  const bool is_project = is_in_project(host, folder, home);
  if (is_project || path::is_within(home, folder)) {
    std::erase_if(entries, [&](const JournalEntry& entry) { return entry.root == home; });
  }
  const bool means_setup = entries.empty() && !scope.is_named && !is_project && !home.empty();
  return means_setup ? changes_at(host, history, home) : entries;
}

Result<std::optional<JournalEntry>> choose_change(const HostReader& host, const History& history,
                                                  const UndoScope& scope) {
  if (scope.change) {
    return numbered_change(host, history, scope);
  }
  std::vector<JournalEntry> entries = changes_in_scope(host, history, scope);
  // A command that was killed before its first write has made no change.
  std::erase_if(entries, [&](const JournalEntry& entry) {
    return entry.unfinished && entries.size() > 1 && restores_nothing(host, entry);
  });
  std::vector<std::string> roots;
  for (const JournalEntry& entry : entries) {
    add_once(roots, typed_path(host.facts(), entry.root));
  }
  if (roots.size() > 1 && is_folder(host, scope.place)) {
    return failure(ErrorKind::usage,
                   fmt::format("{} holds changes to several folders; name one of them: {}",
                               scope.place, join(roots, ", ")));
  }
  return entries.empty() ? std::nullopt : std::optional(std::move(entries.front()));
}

}  // namespace cuready::undo
