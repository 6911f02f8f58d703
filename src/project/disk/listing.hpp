#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "host/host.hpp"

namespace cuready::project {

/// Files by their paths from a tree's root.
using FilesByPath = std::map<std::string, FileInfo, std::less<>>;

struct ProjectListing {
  /// Links are listed, and not entered.
  FilesByPath files;
  /// Those of them that Git ignores.
  std::set<std::string, std::less<>> ignored;
  /// "PATH: why", for each folder that was left out and that the user may expect to be read.
  std::vector<std::string> skipped;
};

/// The files under the absolute `root` that can be the project's own. It leaves out the folders of
/// version control, of package managers and of cuready, installed toolkits, the user's home, and
/// ignored folders that are too large to be anything but data.
Result<ProjectListing> list_project(const HostReader& host, const std::string& root);

}  // namespace cuready::project
