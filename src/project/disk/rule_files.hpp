#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "host/host.hpp"
#include "util/ignore_rules.hpp"

namespace cuready::project {

/// Ignore files of one rank, each of which governs a directory. Paths are absolute.
class RuleFiles {
 public:
  /// A file that is missing has no rules. Unless `spared` is "", the rules that would leave out
  /// that path or a directory on the way to it are dropped.
  void read(const HostReader& local, const std::string& file, const std::string& directory,
            const std::string& spared);

  /// Whether `file` is ignored, by the nearest ignore file that has a pattern for it.
  [[nodiscard]] std::optional<bool> ignores(const FileInfo& file) const;
  /// Whether a `!` pattern spells out a way through `directory`.
  [[nodiscard]] bool takes_back_within(const std::string& directory) const;

 private:
  /// `file` from `directory`, as the patterns are compared with it.
  [[nodiscard]] std::string name_under(const std::string& directory, const std::string& file) const;

  /// On Windows, Git compares names whatever their case.
  bool folds_case_ = false;
  std::map<std::string, IgnoreRules, std::less<>> by_directory_;
};

}  // namespace cuready::project
