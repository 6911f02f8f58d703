#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host/host.hpp"

// What must be copied so that a project builds and runs elsewhere without writing to the user's
// files. A copy keeps each absolute path under a folder of its own, so `../data` still leads to
// the data.
namespace cuready::verification {

struct CopyPlan {
  /// Absolute paths of files and folders, of which none lies in another: the project, the
  /// neighbours that its files or the command name, and whatever its links lead to.
  std::vector<std::string> paths;
  /// All that they hold, links included.
  std::vector<FileInfo> files;
  /// Folders that must exist, because the command runs or writes there.
  std::vector<std::string> folders;
  /// Python environments among `paths`, which are linked to instead.
  std::vector<std::string> environments;
  /// cuready's own folders, which a project in the home folder may hold.
  std::vector<std::string> left_out;
  /// The absolute paths in the command that must lead into the copy.
  std::vector<std::string> redirected;
};

/// It fails if the project, or something that the command names, is too large to copy for each run.
Result<CopyPlan> plan_copy(const HostReader& host, const std::string& root, const Command& command);

/// The parts of `words` that may be paths: each word, and what options and shell lines hold.
std::vector<std::string> paths_named_in(std::span<const std::string> words);

/// The way from a folder to a path, with `..` where need be. Both are absolute and normalised.
std::string path_between(std::string folder, std::string_view target);

}  // namespace cuready::verification
