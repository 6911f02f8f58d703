#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>

#include "apply/overwrite.hpp"
#include "build/build_tree.hpp"
#include "model/finding.hpp"

namespace cuready::build {

/// A rebuild that cuready forces also runs the rules that depend on what is rebuilt, such as
/// `results.csv: app`. This keeps what those would overwrite.
class OverwriteGuard {
 public:
  /// Remembers the files that are no older than `since`, which any file that is up to date with a
  /// rebuilt one must be. Compiled files, tools' own notes and those in `generated` are passed
  /// over.
  void remember(const HostReader& host, const TreeListing& listing, const PathSet& generated,
                std::chrono::nanoseconds since);

  /// Writes the old bytes beside each remembered file that the build has replaced or removed, and
  /// forgets them all.
  void keep_replaced(Host& host, const TreeListing& listing);

  /// A warning that names what has been kept, or the reason why something could not be.
  [[nodiscard]] Result<std::vector<Finding>> outcome() const;

 private:
  struct Remembered {
    std::chrono::nanoseconds modified{};
    std::string bytes;
  };

  std::map<std::string, Remembered> files_;
  std::vector<Delivered> kept_;
  std::optional<Error> error_;
};

}  // namespace cuready::build
