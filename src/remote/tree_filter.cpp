#include "remote/tree_filter.hpp"

#include <array>

#include "project/source_tree.hpp"
#include "remote/credentials.hpp"
#include "toolchain/prepare.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"

namespace cuready::remote {
namespace {

bool is_local_tools(std::string_view name) {
  constexpr std::array<std::string_view, 5> names = {".hg", ".svn", ".vs", "CMakeCache.txt",
                                                     "node_modules"};
  return has(names, name);
}

bool is_code_or_script(const FileInfo& file) {
  return file.kind == FileKind::regular &&
         (project::classify_file(file.path, "") != project::SourceKind::other ||
          path::extension(file.path) == ".py");
}

FileInfo behind_link(FileInfo link) {
  link.path = link.real_path;
  return link;
}

}  // namespace

TreeFilter::TreeFilter(const HostReader& local, const FileInfo& root, const Selection& selection)
    : local_(&local),
      selection_(&selection),
      real_root_(root.real_path),
      settings_(path::join(root.path, project_config_name)),
      exclusions_(local, root.path, selection.outer,
                  selection.required.empty() ? settings_ : selection.required) {}

std::optional<Omission> TreeFilter::omission_of(const FileInfo& file,
                                                const EnteredDirectory& parent) const {
  if (path::is_within(selection_->required, file.path) || file.path == settings_) {
    return std::nullopt;
  }
  if (const auto is_ignored = exclusions_.own().ignores(file)) {
    return *is_ignored ? std::optional(Omission::cureadyignore) : std::nullopt;
  }
  return default_omission(file, parent);
}

bool TreeFilter::holds_exceptions(const FileInfo& directory, Omission omission) const {
  return (omission == Omission::gitignore && exclusions_.git_tracks(directory.path)) ||
         (omission == Omission::unneeded && may_hold_needed(directory.path)) ||
         (omission != Omission::cureadyignore &&
          exclusions_.own().takes_back_within(directory.path));
}

EnteredDirectory TreeFilter::enter(const FileInfo& directory, std::optional<Omission> omission,
                                   const EnteredDirectory& parent) const {
  const bool is_asked_for =
      exclusions_.own().ignores(directory) == false || selection_->named.contains(directory.path);
  return {.info = directory,
          .omission = omission,
          .is_whole = parent.is_whole || is_asked_for,
          .boundary = leads_out(directory, parent) ? directory.real_path : parent.boundary};
}

bool TreeFilter::stays_a_link(const FileInfo& file) const {
  return file.is_link && selection_->scope == Scope::whole &&
         path::is_within(file.real_path, real_root_);
}

std::optional<Omission> TreeFilter::default_omission(const FileInfo& file,
                                                     const EnteredDirectory& parent) const {
  if (parent.omission && parent.omission != Omission::gitignore &&
      parent.omission != Omission::unneeded) {
    return parent.omission;
  }
  const bool is_in_scope = parent.is_whole || selection_->named.contains(file.path) ||
                           (selection_->scope == Scope::code && is_code_or_script(file));
  if (!is_in_scope && (file.kind != FileKind::directory || !may_hold_needed(file.path))) {
    return Omission::unneeded;
  }
  if (leads_out(file, parent)) {
    return Omission::link_out;
  }
  const bool is_followed = file.is_link && !stays_a_link(file);
  if (holds_credentials(*local_, file) ||
      (is_followed && holds_credentials(*local_, behind_link(file)))) {
    return Omission::credentials;
  }
  if (is_ignored_by_git(file, parent)) {
    return Omission::gitignore;
  }
  if (is_local_tools(path::file_name(file.path))) {
    return Omission::local_tool;
  }
  return is_in_scope ? std::nullopt : std::optional(Omission::unneeded);
}

bool TreeFilter::is_ignored_by_git(const FileInfo& file, const EnteredDirectory& parent) const {
  if (file.is_link && !stays_a_link(file) && exclusions_.git_ignores(behind_link(file))) {
    return true;
  }
  // Git tracks no directory, but only what is in it.
  const bool is_tracked =
      (file.kind != FileKind::directory || file.is_link) && exclusions_.git_tracks(file.path);
  return !is_tracked && (parent.omission == Omission::gitignore || exclusions_.git_ignores(file));
}

bool TreeFilter::leads_out(const FileInfo& file, const EnteredDirectory& parent) const {
  return file.is_link && !path::is_within(file.real_path, real_root_) &&
         !path::is_within(file.real_path, parent.boundary);
}

bool TreeFilter::may_hold_needed(const std::string& directory) const {
  const auto next = selection_->named.lower_bound(directory + "/");
  return selection_->scope == Scope::code ||
         (next != selection_->named.end() && path::is_within(*next, directory));
}

}  // namespace cuready::remote
