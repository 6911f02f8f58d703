#pragma once

#include <string>
#include <vector>

#include "remote/mirror.hpp"

namespace cuready::remote {

/// What --fetch was given, as a pattern under `directory`. One that leads outside is bad usage.
Result<std::string> fetch_pattern(const HostFacts& local, const std::string& directory,
                                  const std::string& typed);

/// Copies what matches `pattern` under the counterpart of the local `directory` to the same place
/// here, directories with all that they hold, and gives the local paths. It passes over a file that
/// is still as cuready sent it, for ours may since have been edited. No match is an error.
Result<std::vector<std::string>> fetch_files(Host& local, Host& target, const Mirror& mirror,
                                             const std::string& directory,
                                             const std::string& pattern);

}  // namespace cuready::remote
