#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "build/build_tree.hpp"
#include "host/host.hpp"

// The files that a source, a command line or a message names.
namespace cuready::remote {

using build::PathSet;

/// `source` and what it includes by a relative path, directly or not, under any condition.
PathSet included_files(const HostReader& local, const std::string& source);

/// What could be a file's name in `text`: each word, and each piece in quotes.
std::vector<std::string> names_in(std::string_view text);

/// The absolute paths that `words` would mean in `directory`, whether they exist or not. It takes
/// `--in=a.txt` and a line for a shell apart. An absolute word is the target's own path.
std::vector<std::string> paths_named_by(const HostFacts& local, std::span<const std::string> words,
                                        const std::string& directory);

}  // namespace cuready::remote
