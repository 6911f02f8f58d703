#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "apply/overwrite.hpp"
#include "build/build_tree.hpp"
#include "model/finding.hpp"

namespace cuready::build {

/// A rebuild that cuready forces also runs the rules that depend on what is rebuilt, such as
/// `results.csv: app`. This keeps what those overwrite. Its copies lie in the state folder, where
/// no wildcard of the build finds them, and never cross a network.
class OverwriteGuard {
 public:
  /// Finishes the work of a guard for `root` that was killed.
  OverwriteGuard(Host& host, const std::string& root);

  /// Copies the files, unless it holds a copy of one already. After an error it holds none, and
  /// the build must not run.
  Result<void> save(const std::vector<std::string>& files);

  /// Puts its copy beside each file that has since been replaced or removed, and drops the others.
  void keep_replaced();

  /// A warning that names what has been kept, or the reason why something could not be.
  [[nodiscard]] Result<std::vector<Finding>> outcome() const;

 private:
  Result<void> copy_in(const std::vector<std::string>& files);
  void keep_replaced_from(const std::string& folder);

  Host* host_;
  /// The start of the name of each guard's folder.
  std::string prefix_;
  std::string folder_;
  std::unique_ptr<FileLock> lock_;
  PathSet saved_;
  std::vector<Delivered> kept_;
  std::optional<Error> error_;
};

}  // namespace cuready::build
