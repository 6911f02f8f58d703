#include "project/disk/listing.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/folders.hpp"
#include "host/home.hpp"
#include "project/disk/exclusions.hpp"
#include "project/disk/installed_toolkit.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::project {
namespace {

const std::vector<std::string> foreign_folders = {
    ".git",         ".hg",           ".svn",        "CMakeFiles",   "__pycache__",   "*.egg-info",
    "node_modules", "site-packages", "lib.linux-*", "temp.linux-*", "autom4te.cache"};

constexpr std::size_t most_listed_files = 1'000'000;
/// An ignored folder may be a library that the build has fetched, and the largest have fewer.
constexpr std::size_t most_files_in_ignored_folder = 50'000;

bool is_foreign(const FileInfo& folder) {
  return std::ranges::any_of(foreign_folders, [&](const std::string& pattern) {
    return matches_wildcard(pattern, path::file_name(folder.path));
  });
}

class ProjectLister {
 public:
  /// A rule from above that ignores the whole project, such as `*`, says nothing of its data.
  ProjectLister(const HostReader& host, const std::string& root)
      : host_(&host), root_(root), exclusions_(host, root, "", path::join(root, ".gitignore")) {}

  Result<ProjectListing> list() && {
    for (std::vector<std::string> pending = {root_}; !pending.empty();) {
      const std::string folder = std::move(pending.back());
      pending.pop_back();
      append(pending, enter(folder));
      if (listing_.files.size() > most_listed_files) {
        return failure(ErrorKind::unreadable,
                       fmt::format("{} holds more than {} files that Git does not ignore", root_,
                                   most_listed_files));
      }
    }
    leave_out_toolkits();
    leave_out_users_folders();
    return std::move(listing_);
  }

 private:
  /// Lists the files of one folder, and gives the folders in it that are still to be entered.
  std::vector<std::string> enter(const std::string& folder) {
    auto entries = host_->ask(FindFiles{folder, "*"}).value_or(std::vector<FileInfo>());
    exclusions_.read_rules_among(entries);
    std::vector<std::string> folders;
    for (FileInfo& entry : entries) {
      const bool is_ignored = exclusions_.git_ignores(entry) && !exclusions_.git_tracks(entry.path);
      if (entry.kind != FileKind::directory || entry.is_link) {
        add(std::move(entry), is_ignored);
      } else if (is_ignored && !is_foreign(entry)) {
        add_ignored_folder(entry.path);
      } else if (!is_foreign(entry)) {
        folders.push_back(entry.path);
      }
    }
    return folders;
  }

  void add(FileInfo file, bool is_ignored) {
    std::string name = path::relative_to(file.path, root_);
    if (is_ignored) {
      listing_.ignored.insert(name);
    }
    listing_.files.emplace(std::move(name), std::move(file));
  }

  void add_ignored_folder(const std::string& folder) {
    auto files = host_->ask(ListTree{folder, foreign_folders, most_files_in_ignored_folder});
    if (!files) {
      listing_.skipped.push_back(fmt::format(
          "{}: Git ignores it, and {}", path::relative_to(folder, root_), files.error().message));
      return;
    }
    for (FileInfo& file : *files) {
      add(std::move(file), true);
    }
  }

  void leave_out_toolkits() {
    std::vector<std::string> toolkits;
    for (const auto& entry : listing_.files) {
      const std::string folder = path::parent(path::parent(entry.first));
      if ((entry.first.ends_with("/bin/nvcc") || entry.first.ends_with("/bin/nvcc.exe")) &&
          is_toolkit_folder(*host_, path::join(root_, folder))) {
        add_once(toolkits, folder);
      }
    }
    for (const std::string& folder : toolkits) {
      std::erase_if(listing_.files,
                    [&](const auto& entry) { return path::is_within(entry.first, folder); });
      listing_.skipped.push_back(folder + ": an installed CUDA toolkit");
    }
  }

  void leave_out_users_folders() {
    const Folders own = folders_of(host_->facts());
    const std::string root = host_->ask(StatFile{root_}).value_or(FileInfo()).real_path;
    for (const std::string& folder : {home_of(host_->facts()), own.toolchains(), own.environments(),
                                      own.cache, own.state, own.state + "/undo"}) {
      const auto info = host_->ask(StatFile{folder});
      if (info && info->real_path != root && path::is_within(info->real_path, root)) {
        const std::string name = path::relative_to(info->real_path, root);
        std::erase_if(listing_.files,
                      [&](const auto& entry) { return path::is_within(entry.first, name); });
      }
    }
  }

  const HostReader* host_;
  std::string root_;
  Exclusions exclusions_;
  ProjectListing listing_;
};

}  // namespace

Result<ProjectListing> list_project(const HostReader& host, const std::string& root) {
  if (const auto folder = host.ask(StatFile{root}); folder && !folder->readable) {
    return failure(ErrorKind::unreadable, fmt::format("cannot list {}: Permission denied", root));
  }
  return ProjectLister(host, root).list();
}

}  // namespace cuready::project
