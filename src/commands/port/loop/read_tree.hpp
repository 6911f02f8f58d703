#pragma once

#include <string>
#include <vector>

#include "commands/port/engine/source_tree.hpp"
#include "host/host.hpp"

namespace cuready::porting {

struct ProjectTree {
  port::SourceTree tree;
  /// "PATH: why", for each source or build file that was passed over.
  std::vector<std::string> skipped;
};

/// The sources and build files under the absolute `root`, without links, version control's
/// folders, or what a build or a package manager put there.
Result<ProjectTree> read_project_tree(const HostReader& host, const std::string& root);

/// The same files as they are now. Whatever a build has added beside them stays out.
port::SourceTree read_again(const HostReader& host, const std::string& root,
                            const port::SourceTree& tree);

}  // namespace cuready::porting
