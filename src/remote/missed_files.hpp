#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/finding.hpp"
#include "remote/mirror.hpp"
#include "remote/project_tree.hpp"

namespace cuready::remote {

/// What shows which files a job looked for.
struct Lookups {
  /// What the build and the program printed, with local paths.
  std::string output;
  /// The local directories from which a relative name in that may start.
  std::vector<std::string> directories;
  /// Absolute paths that the job names in other ways.
  std::vector<std::string> paths;
};

/// The warning `file-not-sent`, if the job looked for files that are here, were left out, and do
/// not exist on the target.
std::optional<Finding> find_missed_files(const HostReader& local, const HostReader& target,
                                         const ProjectTree& tree, const Mirror& mirror,
                                         const Lookups& lookups);

/// "Git ignores it".
std::string_view describe(Omission omission);

}  // namespace cuready::remote
