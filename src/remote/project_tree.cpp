#include "remote/project_tree.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "host/conventions.hpp"
#include "host/folders.hpp"
#include "remote/exclusions.hpp"
#include "toolchain/prepare.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"
#include "util/text.hpp"

namespace cuready::remote {
namespace {

bool is_code_name(std::string_view path) {
  constexpr std::array<std::string_view, 11> extensions = {
      ".c", ".cc", ".cpp", ".cu", ".cuh", ".cxx", ".h", ".hh", ".hpp", ".inc", ".inl"};
  return has(extensions, path::extension(path));
}

/// A build directory of CMake's, or an environment of Python's or conda's.
bool marks_generated_directory(const FileInfo& file) {
  const std::string_view name = path::file_name(file.path);
  return name == "CMakeCache.txt" || name == "pyvenv.cfg" || name == "conda-meta";
}

/// `target` as seen from `directory`. Both are relative to one root.
std::string relative_link(std::string directory, const std::string& target) {
  std::string way;
  for (; !directory.empty() && !path::is_within(target, directory); way += "../") {
    directory = path::parent(directory);
  }
  way += target.substr(std::min(target.size(), directory.empty() ? 0 : directory.size() + 1));
  return way.empty() ? "." : way.substr(0, way.find_last_not_of('/') + 1);
}

class TreeWalk {
 public:
  TreeWalk(const HostReader& local, const FileInfo& root, Exclusions exclusions,
           const TreeLimits& limits)
      : local_(&local),
        real_root_(root.real_path),
        exclusions_(std::move(exclusions)),
        limits_(limits),
        own_(folders_of(local.facts())),
        tree_{.root = root.path},
        pending_{root} {}

  /// `wanted` is sent even if it is ignored, provided that its directory is.
  Result<ProjectTree> run(const std::string& wanted) && {
    while (!pending_.empty()) {
      const FileInfo directory = std::move(pending_.back());
      pending_.pop_back();
      const auto files =
          local_->ask(FindFiles{directory.path, "*"}).value_or(std::vector<FileInfo>());
      if (directory.path != tree_.root && std::ranges::any_of(files, marks_generated_directory) &&
          !path::is_within(wanted, directory.path)) {
        continue;
      }
      exclusions_.read_rules_among(*local_, files);
      for (const FileInfo& file : files) {
        const auto added = file.path == wanted || is_sent(file) ? add(file) : Result<void>();
        if (!added) {
          return failure(added.error());
        }
      }
    }
    return std::move(tree_);
  }

 private:
  bool is_sent(const FileInfo& file) {
    const bool is_cuready_folder =
        file.path == own_.cache || file.path == own_.data || file.path == own_.state;
    if (file.path == path::join(tree_.root, project_config_name)) {
      return true;
    }
    return file.kind != FileKind::other && !is_cuready_folder &&
           !has(unsent_directories(), path::file_name(file.path)) && !exclusions_.leaves_out(file);
  }

  /// A link that leads out of the tree is sent as what it leads to, unless that holds the link.
  Result<void> add(const FileInfo& file) {
    std::string name = path::relative_to(file.path, tree_.root);
    TreeEntry entry{.kind = TarKind::directory};
    if (file.is_link && path::is_within(file.real_path, real_root_)) {
      const std::string inside =
          file.real_path == real_root_ ? "" : path::relative_to(file.real_path, real_root_);
      entry = {.kind = TarKind::link, .link_target = relative_link(path::parent(name), inside)};
    } else if (!file.readable) {
      return failure(ErrorKind::unreadable,
                     fmt::format("cannot read {}; name it in a {} to leave it out", file.path,
                                 own_ignore_name));
    } else if (file.kind == FileKind::regular) {
      entry = {.size = file.size, .modified = file.modified, .executable = file.executable};
    } else if (file.is_link && leads_in_a_circle(file)) {
      return {};
    } else {
      pending_.push_back(file);
    }
    bytes_ += entry.size;
    tree_.entries.emplace(std::move(name), std::move(entry));
    return check_limits(file);
  }

  [[nodiscard]] bool leads_in_a_circle(const FileInfo& link) const {
    for (std::string above = link.path; above != tree_.root;) {
      above = path::parent(above);
      if (path::is_within(local_->ask(StatFile{above}).value_or(link).real_path, link.real_path)) {
        return true;
      }
    }
    return false;
  }

  [[nodiscard]] Result<void> check_limits(const FileInfo& last) const {
    if (tree_.entries.size() <= limits_.entries && bytes_ <= limits_.bytes) {
      return {};
    }
    const std::string limit =
        bytes_ > limits_.bytes ? format_bytes(limits_.bytes) : counted(limits_.entries, "file");
    return failure(
        ErrorKind::usage,
        fmt::format("{} is too large to send: it passes {} at {}; name what the target "
                    "does not need in a .gitignore or a {}",
                    tree_.root, limit, path::relative_to(last.path, tree_.root), own_ignore_name));
  }

  const HostReader* local_;
  std::string real_root_;
  Exclusions exclusions_;
  TreeLimits limits_;
  Folders own_;
  ProjectTree tree_;
  std::vector<FileInfo> pending_;
  std::uint64_t bytes_ = 0;
};

/// Whether `directory` holds much that is nobody's project, such as keys.
bool is_too_wide(const HostReader& local, const std::string& directory) {
  const HostFacts& facts = local.facts();
  const auto real = [&](const std::string& place) {
    return local.ask(StatFile{place}).value_or(FileInfo{.real_path = place}).real_path;
  };
  const std::string home = path_variable(facts, facts.is_windows ? "USERPROFILE" : "HOME");
  return path::is_within(real(home), real(directory)) ||
         path::is_within(real(folders_of(facts).temporary), real(directory));
}

Result<ProjectTree> sources_beside(const HostReader& local, const build::Project& project) {
  if (project.system != BuildSystem::source) {
    return failure(ErrorKind::usage,
                   fmt::format("{} is not sent to a target, since it is or holds a home or a "
                               "temporary directory; give the project a directory of its own",
                               project.root));
  }
  return local.ask(FindFiles{project.root, "*"}).map([&](const std::vector<FileInfo>& files) {
    ProjectTree tree{.root = project.root};
    for (const FileInfo& file : files) {
      if (file.kind == FileKind::regular && file.readable && is_code_name(file.path)) {
        tree.entries.emplace(path::file_name(file.path),
                             TreeEntry{.size = file.size, .modified = file.modified});
      }
    }
    return tree;
  });
}

/// A wider tree may ignore the project, as a repository does its scratch directory.
bool holds_project(const ProjectTree& tree, const build::Project& project) {
  if (!project.file.empty()) {
    return tree.entries.contains(path::relative_to(project.file, tree.root));
  }
  const std::string start =
      project.root == tree.root ? "" : path::relative_to(project.root, tree.root) + "/";
  const auto first = tree.entries.lower_bound(start);
  return first != tree.entries.end() && first->first.starts_with(start);
}

}  // namespace

const std::vector<std::string>& unsent_directories() {
  static const std::vector<std::string> names = {".git", "CMakeFiles", "__pycache__"};
  return names;
}

Result<ProjectTree> find_project_tree(const HostReader& local, const build::Project& project,
                                      const TreeLimits& limits) {
  if (is_too_wide(local, project.root)) {
    return sources_beside(local, project);
  }
  const auto walk = [&](const std::string& root, const std::optional<std::string>& work_tree,
                        const std::string& wanted) {
    return local.ask(StatFile{root}).and_then([&](const FileInfo& top) {
      return TreeWalk(local, top, Exclusions(local, root, work_tree), limits).run(wanted);
    });
  };
  auto work_tree = work_tree_of(local, project.root);
  if (work_tree && is_too_wide(local, *work_tree)) {
    work_tree.reset();
  }
  const auto settings = load_project_settings(local, project.root).value_or(ProjectSettings()).path;
  const std::string widest = settings ? path::parent(*settings) : work_tree.value_or(project.root);
  if (widest != project.root && !is_too_wide(local, widest)) {
    if (auto tree = walk(widest, work_tree, ""); tree && holds_project(*tree, project)) {
      return tree;
    }
  }
  if (work_tree) {
    if (auto tree = walk(project.root, work_tree, ""); !tree || holds_project(*tree, project)) {
      return tree;
    }
  }
  return walk(project.root, std::nullopt, project.file);
}

bool is_source_name(std::string_view path) {
  constexpr std::array<std::string_view, 6> extensions = {".cmake", ".in", ".mk",
                                                          ".py",    ".sh", ".toml"};
  const std::string name = to_lower(path::file_name(path));
  return is_code_name(name) || has(extensions, path::extension(name)) || name == "cmakelists.txt" ||
         name.ends_with("makefile");
}

}  // namespace cuready::remote
