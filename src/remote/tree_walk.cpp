#include "remote/tree_walk.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "host/folders.hpp"
#include "remote/relative_link.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

/// A build directory of CMake's, or an environment of Python's or conda's.
bool marks_generated_directory(const FileInfo& file) {
  const std::string_view name = path::file_name(file.path);
  return name == "CMakeCache.txt" || name == "pyvenv.cfg" || name == "conda-meta";
}

class TreeWalk {
 public:
  TreeWalk(const HostReader& local, const FileInfo& root, const Selection& selection)
      : local_(&local),
        selection_(&selection),
        real_root_(root.real_path),
        filter_(local, root, selection),
        own_(folders_of(local.facts())),
        tree_{.root = root.path},
        pending_{{root, std::nullopt, selection.scope == Scope::whole, root.real_path}} {}

  Result<ProjectTree> run() && {
    while (!pending_.empty()) {
      const EnteredDirectory directory = std::move(pending_.back());
      pending_.pop_back();
      const std::string& place = directory.info.path;
      const auto files = local_->ask(FindFiles{place, "*"}).value_or(std::vector<FileInfo>());
      if (place != tree_.root && std::ranges::any_of(files, marks_generated_directory) &&
          !path::is_within(selection_->required, place)) {
        continue;
      }
      filter_.read_rules_among(files);
      for (const FileInfo& file : files) {
        if (auto visited = is_never_sent(file) ? Result<void>() : visit(file, directory);
            !visited) {
          return failure(visited.error());
        }
      }
    }
    return std::move(tree_);
  }

 private:
  [[nodiscard]] bool is_never_sent(const FileInfo& file) const {
    return file.kind == FileKind::other || has(unsent_directories(), path::file_name(file.path)) ||
           file.path == own_.cache || file.path == own_.data || file.path == own_.state;
  }

  Result<void> visit(const FileInfo& file, const EnteredDirectory& parent) {
    const std::optional<Omission> omission = filter_.omission_of(file, parent);
    if (!omission && filter_.stays_a_link(file)) {
      const std::string place = path::join(real_root_, path::relative_to(file.path, tree_.root));
      return add(file,
                 {.kind = TarKind::link, .link_target = relative_link(place, file.real_path)});
    }
    if (omission) {
      tree_.left_out.emplace(path::relative_to(file.path, tree_.root), *omission);
    } else if (!file.readable) {
      return failure(ErrorKind::unreadable,
                     fmt::format("cannot read {}; name it in a {} to leave it out", file.path,
                                 project::own_ignore_name));
    }
    if (file.kind == FileKind::regular) {
      return omission ? Result<void>()
                      : add(file, {.size = file.size,
                                   .modified = file.modified,
                                   .executable = file.executable});
    }
    if ((omission && !filter_.holds_exceptions(file, *omission)) || leads_in_a_circle(file)) {
      return {};
    }
    pending_.push_back(filter_.enter(file, omission, parent));
    return omission ? Result<void>() : add(file, {.kind = TarKind::directory});
  }

  Result<void> add(const FileInfo& file, TreeEntry entry) {
    const std::string name = path::relative_to(file.path, tree_.root);
    bytes_ += entry.size;
    tree_.entries.emplace(name, std::move(entry));
    std::string above = path::parent(name);
    while (!above.empty() &&
           tree_.entries.emplace(above, TreeEntry{.kind = TarKind::directory}).second) {
      above = path::parent(above);
    }
    return check_limits(name);
  }

  [[nodiscard]] bool leads_in_a_circle(const FileInfo& link) const {
    for (std::string above = link.path; link.is_link && above != tree_.root;) {
      above = path::parent(above);
      if (path::is_within(local_->ask(StatFile{above}).value_or(link).real_path, link.real_path)) {
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] Result<void> check_limits(const std::string& last) const {
    const TreeLimits& limits = selection_->limits;
    if (tree_.entries.size() <= limits.entries && bytes_ <= limits.bytes) {
      return {};
    }
    const std::string limit =
        bytes_ > limits.bytes ? format_bytes(limits.bytes) : counted(limits.entries, "file");
    return failure(ErrorKind::usage,
                   fmt::format("{} is too large to send: it passes {} at {}; name what the target "
                               "does not need in a .gitignore or a {}",
                               tree_.root, limit, last, project::own_ignore_name));
  }

  const HostReader* local_;
  const Selection* selection_;
  std::string real_root_;
  TreeFilter filter_;
  Folders own_;
  ProjectTree tree_;
  std::vector<EnteredDirectory> pending_;
  std::uint64_t bytes_ = 0;
};

}  // namespace

Result<ProjectTree> walk_tree(const HostReader& local, const Selection& selection) {
  return local.ask(StatFile{selection.root}).and_then([&](const FileInfo& root) {
    return TreeWalk(local, root, selection).run();
  });
}

}  // namespace cuready::remote
