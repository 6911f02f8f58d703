#pragma once

#include <string>
#include <vector>

#include "host/host.hpp"

namespace cuready::remote {

/// The regular files that `search` finds, and those under the directories that it finds.
Result<std::vector<FileInfo>> matching_files(const HostReader& target, const FindFiles& search);

/// `name` under the local `directory`. The name comes from another machine, and Windows reads more
/// into one than a slash.
Result<std::string> fetched_path(const HostFacts& local, const std::string& directory,
                                 const std::string& name);

}  // namespace cuready::remote
