#include "remote/exclusions.hpp"

#include <array>

#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

constexpr std::string_view git_ignore_name = ".gitignore";

/// The nearest file that has a word on `file` decides.
template <class RuleFiles>
std::optional<bool> verdict_of(const RuleFiles& files, const FileInfo& file) {
  for (std::string below = file.path; !files.empty() && below != path::parent(below);) {
    below = path::parent(below);
    if (const auto rules = files.find(below); rules != files.end()) {
      const auto verdict = rules->second.ignores(path::relative_to(file.path, below),
                                                 file.kind == FileKind::directory);
      if (verdict) {
        return verdict;
      }
    }
  }
  return std::nullopt;
}

/// What belongs to a tool on this machine, and is of no use on another.
bool is_tools_own(std::string_view name) {
  constexpr std::array<std::string_view, 5> names = {".hg", ".svn", ".vs", "CMakeCache.txt",
                                                     "node_modules"};
  return has(names, name);
}

}  // namespace

std::optional<std::string> work_tree_of(const HostReader& local, const std::string& directory) {
  for (std::string place = directory; place != path::parent(place); place = path::parent(place)) {
    if (local.ask(StatFile{place + "/.git"})) {
      return place;
    }
  }
  return std::nullopt;
}

Exclusions::Exclusions(const HostReader& local, const std::string& root,
                       const std::optional<std::string>& work_tree) {
  if (work_tree) {
    read_rules_above(local, root, *work_tree);
    list_tracked(local, root);
  }
}

void Exclusions::read_rules_above(const HostReader& local, const std::string& root,
                                  const std::string& top) {
  if (const auto text = local.ask(ReadFile{.path = top + "/.git/info/exclude"})) {
    repository_.emplace(top, *text);
  }
  std::vector<FileInfo> files;
  for (std::string place = root; place != top && path::is_within(place, top);) {
    place = path::parent(place);
    files.push_back({.path = path::join(place, git_ignore_name)});
    files.push_back({.path = path::join(place, own_ignore_name)});
  }
  read_rules_among(local, files);
}

void Exclusions::list_tracked(const HostReader& local, const std::string& root) {
  // A repository's own configuration could name a program for git to run as its monitor.
  const Outcome listing =
      local.ask(Command{.words = {"git", "-c", "core.fsmonitor=", "ls-files", "-z", "--cached",
                                  "--ignored", "--exclude-standard"},
                        .directory = root,
                        .deadline = std::chrono::minutes(1)});
  for (const std::string_view name : split(listing.out, '\0')) {
    for (std::string file = path::join(root, name); file.size() > root.size();) {
      tracked_.insert(file);
      file = path::parent(file);
    }
  }
}

void Exclusions::read_rules_among(const HostReader& local, std::span<const FileInfo> files) {
  for (const FileInfo& file : files) {
    const std::string_view name = path::file_name(file.path);
    if (name != git_ignore_name && name != own_ignore_name) {
      continue;
    }
    if (const auto text = local.ask(ReadFile{.path = file.path})) {
      (name == git_ignore_name ? git_ : own_).emplace(path::parent(file.path), *text);
    }
  }
}

bool Exclusions::leaves_out(const FileInfo& file) {
  if (const auto own = verdict_of(own_, file)) {
    return *own;
  }
  auto ignored = verdict_of(git_, file);
  ignored = ignored ? ignored : verdict_of(repository_, file);
  if (!ignored.value_or(false) && !entered_.contains(path::parent(file.path))) {
    return is_tools_own(path::file_name(file.path));
  }
  if (!tracked_.contains(file.path)) {
    return true;
  }
  entered_.insert(file.path);
  return false;
}

}  // namespace cuready::remote
