#pragma once

#include <chrono>
#include <string>
#include <vector>

#include "build/build_tree.hpp"

namespace cuready::build {

/// The files that a forced rebuild may overwrite and could not bring back. They are no older than
/// `since`, as any file must be that is up to date with a rebuilt one. Compiled files, tools' own
/// notes and those in `generated` are passed over.
std::vector<std::string> files_at_risk(const HostReader& host, const TreeListing& listing,
                                       const PathSet& generated, std::chrono::nanoseconds since);

}  // namespace cuready::build
