#pragma once

#include <string>
#include <vector>

#include "host/host.hpp"

namespace cuready::build {

/// The files under `root` that may be executed, leaving out tools' own directories.
std::vector<FileInfo> list_executables(const HostReader& host, const std::string& root);

/// The paths of those that are compiled programs, and not scripts or libraries.
std::vector<std::string> programs_among(const HostReader& host, const std::vector<FileInfo>& files);

/// The programs that belong to a build in `root`: those that it has changed since `before`, and
/// those of `earlier` builds that still exist. If there are none, as when someone else has already
/// built it, every program there.
std::vector<std::string> programs_of_build(const HostReader& host, const std::string& root,
                                           const std::vector<FileInfo>& before,
                                           const std::vector<std::string>& earlier);

}  // namespace cuready::build
