#pragma once

#include <string>
#include <vector>

#include "host/host.hpp"
#include "verification/copy_plan.hpp"

namespace cuready::verification {

/// Where the absolute `path` lies in the copy at `copy`.
std::string in_copy(const std::string& copy, std::string_view path);
/// `words`, with the plan's redirected paths and any program in `root` leading into the copy.
std::vector<std::string> words_in_copy(const std::string& copy, const CopyPlan& plan,
                                       const std::string& root, std::vector<std::string> words);

/// Makes the copy at `copy`, which must not exist. Its links stay inside it, wherever it is moved.
Result<void> make_copy(Host& host, const CopyPlan& plan, const std::string& copy);
/// Replaces the folder `to` by a copy of the folder `from`, with its dates and links.
Result<void> duplicate_copy(Host& host, const std::string& from, const std::string& to);

}  // namespace cuready::verification
