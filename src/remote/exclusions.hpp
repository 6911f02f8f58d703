#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "host/host.hpp"
#include "util/ignore_rules.hpp"

namespace cuready::remote {

/// In the syntax of a .gitignore, for what is sent to a target alone.
inline constexpr std::string_view own_ignore_name = ".cureadyignore";

/// The top of the Git work tree that holds `directory`.
std::optional<std::string> work_tree_of(const HostReader& local, const std::string& directory);

/// Which files of a tree are not sent. Paths are absolute.
class Exclusions {
 public:
  /// Takes the rules that `work_tree` has above `root`, and asks git, if it is installed, which
  /// files it tracks although they are ignored.
  Exclusions(const HostReader& local, const std::string& root,
             const std::optional<std::string>& work_tree);

  /// Must see each directory's files before they are judged.
  void read_rules_among(const HostReader& local, std::span<const FileInfo> files);
  /// For a file whose directory is not left out.
  bool leaves_out(const FileInfo& file);

 private:
  /// By the directory that they govern.
  using RuleFiles = std::map<std::string, IgnoreRules, std::less<>>;

  void read_rules_above(const HostReader& local, const std::string& root, const std::string& top);
  void list_tracked(const HostReader& local, const std::string& root);

  RuleFiles own_;
  RuleFiles git_;
  /// Git's info/exclude, which every .gitignore outranks.
  RuleFiles repository_;
  /// With the directories that hold them.
  std::set<std::string, std::less<>> tracked_;
  /// Ignored directories that are entered only for what is tracked in them.
  std::set<std::string, std::less<>> entered_;
};

}  // namespace cuready::remote
