#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "project/disk/listing.hpp"
#include "project/source_tree.hpp"

// Git ignores a project's data, but also its local settings and the libraries that it fetches. Only
// the data must stay unread.
namespace cuready::project {

std::uint64_t size_of(const std::vector<std::string>& paths, const FilesByPath& files);

/// Takes out of `paths` the ignored files whose names do not show them to be sources, and gives
/// those. Ignored sources go too, with a line in `skipped`, if their size shows them to be data.
std::vector<std::string> take_out_ignored_data(std::vector<std::string>& paths,
                                               const ProjectListing& listing,
                                               std::vector<std::string>& skipped);

/// Those of `paths` that a build file of `tree` names, as by `include settings.local`.
std::vector<std::string> named_by_build_files(const std::vector<std::string>& paths,
                                              const SourceTree& tree);

}  // namespace cuready::project
