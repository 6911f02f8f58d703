#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "project/disk/exclusions.hpp"
#include "remote/named_files.hpp"
#include "remote/project_tree.hpp"

namespace cuready::remote {

/// Which of the files that no rule leaves out are sent.
enum class Scope : std::uint8_t {
  whole,
  /// Sources, scripts, build files and what is named.
  code,
  named,
};

/// Paths are absolute.
struct Selection {
  std::string root;
  /// The wider tree whose ignore files hold for `root` too, or "".
  std::string outer;
  Scope scope = Scope::whole;
  /// Files, and directories with what they hold.
  PathSet named;
  /// The one file that is sent whatever the rules say, or "".
  std::string required;
  TreeLimits limits;
};

/// What a directory passes on to its files.
struct EnteredDirectory {
  FileInfo info;
  /// It is set if the directory is left out, and is entered only for the exceptions in it.
  std::optional<Omission> omission;
  /// Whether all that it holds is in scope.
  bool is_whole = false;
  /// The real path of the root, or of the last link that led out of it.
  std::string boundary;
};

/// Decides for each file of a tree whether it is sent. A `!` pattern in a .cureadyignore outranks
/// the scope and every reason to leave a file out. The arguments must outlive it.
class TreeFilter {
 public:
  TreeFilter(const HostReader& local, const FileInfo& root, const Selection& selection);

  /// Must see each directory's files before they are judged.
  void read_rules_among(std::span<const FileInfo> files) { exclusions_.read_rules_among(files); }

  /// Nothing if `file` is sent.
  [[nodiscard]] std::optional<Omission> omission_of(const FileInfo& file,
                                                    const EnteredDirectory& parent) const;
  /// Whether anything may be sent from a directory that is left out.
  [[nodiscard]] bool holds_exceptions(const FileInfo& directory, Omission omission) const;
  [[nodiscard]] EnteredDirectory enter(const FileInfo& directory, std::optional<Omission> omission,
                                       const EnteredDirectory& parent) const;
  /// In a whole tree, a link that leads into the tree stays a link. Any other link that is sent is
  /// sent as what it leads to.
  [[nodiscard]] bool stays_a_link(const FileInfo& file) const;

 private:
  /// Why `file` stays here if no .cureadyignore has a word on it.
  [[nodiscard]] std::optional<Omission> default_omission(const FileInfo& file,
                                                         const EnteredDirectory& parent) const;
  [[nodiscard]] bool is_ignored_by_git(const FileInfo& file, const EnteredDirectory& parent) const;
  [[nodiscard]] bool leads_out(const FileInfo& file, const EnteredDirectory& parent) const;
  [[nodiscard]] bool may_hold_needed(const std::string& directory) const;

  const HostReader* local_;
  const Selection* selection_;
  std::string real_root_;
  /// The tree's cuready.toml, which is always sent.
  std::string settings_;
  project::Exclusions exclusions_;
};

}  // namespace cuready::remote
