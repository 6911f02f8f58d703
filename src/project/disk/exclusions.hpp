#pragma once

#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "host/host.hpp"
#include "project/disk/rule_files.hpp"

namespace cuready::project {

/// In the syntax of a .gitignore, for what is sent to a target alone.
inline constexpr std::string_view own_ignore_name = ".cureadyignore";

/// The top of the Git work tree that holds `directory`.
std::optional<std::string> work_tree_of(const HostReader& local, const std::string& directory);

/// What the ignore files, Git's and cuready's own, say of a tree. Paths are absolute.
class Exclusions {
 public:
  /// Reads the rules that hold above `root`, up to the top of its work tree or to `outer`, which is
  /// "" or holds `root`. `spared` is a file that must be sent: a rule from outside its directory
  /// that would leave it out, as `scratch/` does a project in there, is dropped, and the other
  /// rules still hold.
  Exclusions(const HostReader& local, const std::string& root, const std::string& outer,
             std::string spared);

  /// Must see each directory's files before they are judged.
  void read_rules_among(std::span<const FileInfo> files);

  [[nodiscard]] const RuleFiles& own() const { return own_; }
  /// By a .gitignore, else by the repository's info/exclude, else by the user's global file.
  [[nodiscard]] bool git_ignores(const FileInfo& file) const;
  /// For a directory, whether Git tracks anything in it. Without git, nothing is tracked.
  [[nodiscard]] bool git_tracks(const std::string& path) const { return tracked_.contains(path); }

 private:
  void read_rule_file(RuleFiles& rules, const std::string& file);
  /// `directory` is `top`, or the part of it that is sent.
  void read_repository(const std::string& top, const std::string& directory);

  const HostReader* local_;
  std::string spared_;
  RuleFiles own_;
  RuleFiles git_;
  RuleFiles repository_;
  RuleFiles global_;
  std::set<std::string, std::less<>> tracked_;
};

}  // namespace cuready::project
