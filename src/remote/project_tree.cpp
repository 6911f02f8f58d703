#include "remote/project_tree.hpp"

#include <fmt/format.h>

#include "host/conventions.hpp"
#include "host/folders.hpp"
#include "project/disk/exclusions.hpp"
#include "remote/named_files.hpp"
#include "remote/tree_walk.hpp"
#include "toolchain/prepare.hpp"
#include "util/path.hpp"

namespace cuready::remote {
namespace {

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

/// The directory of the nearest cuready.toml, else the top of the Git work tree.
std::optional<std::string> marked_root(const HostReader& local, const std::string& directory) {
  const auto settings = load_project_settings(local, directory).value_or(ProjectSettings()).path;
  const auto root = settings ? path::parent(*settings) : project::work_tree_of(local, directory);
  return root && !is_too_wide(local, *root) ? root : std::nullopt;
}

bool has_build_file(const HostReader& local, const std::string& directory) {
  const auto project = build::find_project(local, directory, {});
  return project && project->system != BuildSystem::source;
}

/// A wider tree may ignore the project, as a repository does its scratch directory.
bool holds_project(const ProjectTree& tree, const build::Project& project) {
  if (!project.file.empty()) {
    return tree.entries.contains(path::relative_to(project.file, tree.root));
  }
  const std::string start = path::relative_to(project.root, tree.root) + "/";
  const auto first = tree.entries.lower_bound(start);
  return first != tree.entries.end() && first->first.starts_with(start);
}

Result<ProjectTree> lone_source_tree(const HostReader& local, const build::Project& project,
                                     Selection selection) {
  selection.scope = Scope::named;
  selection.required = project.file;
  selection.root = marked_root(local, project.root).value_or(project.root);
  selection.named.merge(included_files(local, project.file));
  for (const std::string& file : selection.named) {
    while (!path::is_within(file, selection.root) &&
           selection.root != path::parent(selection.root)) {
      selection.root = path::parent(selection.root);
    }
  }
  return walk_tree(local, selection).map([&](ProjectTree tree) {
    tree.is_excerpt = tree.root != project.root || has_build_file(local, project.root);
    return tree;
  });
}

}  // namespace

const std::vector<std::string>& unsent_directories() {
  static const std::vector<std::string> names = {".git", "CMakeFiles", "__pycache__"};
  return names;
}

bool is_lone_source(const build::Project& project) {
  return project.system == BuildSystem::source && project.run_command.empty();
}

Result<ProjectTree> find_project_tree(const HostReader& local, const build::Project& project,
                                      const std::vector<std::string>& named,
                                      const TreeLimits& limits) {
  Selection selection{.root = project.root, .required = project.file, .limits = limits};
  for (const std::string& file : named) {
    // An argument such as "." names a place, and not all that it holds.
    if (!path::is_within(project.root, file) && local.ask(StatFile{file})) {
      selection.named.insert(file);
    }
  }
  const bool is_wide = is_too_wide(local, project.root);
  if (is_lone_source(project) || (is_wide && project.system == BuildSystem::source)) {
    return lone_source_tree(local, project, std::move(selection));
  }
  if (is_wide) {
    return failure(ErrorKind::usage,
                   fmt::format("{} is not sent to a target, since it is or holds a home or a "
                               "temporary directory; give the project a directory of its own",
                               project.root));
  }
  const auto marked = marked_root(local, project.root);
  if (marked && *marked != project.root) {
    auto tree = walk_tree(local, {.root = *marked, .limits = limits});
    if (tree && holds_project(*tree, project)) {
      return tree;
    }
  }
  selection.outer = marked.value_or("");
  if (!marked && project.file.empty() && !has_build_file(local, project.root)) {
    selection.scope = Scope::code;
  }
  return walk_tree(local, selection);
}

}  // namespace cuready::remote
