#pragma once

#include <vector>

#include "model/finding.hpp"
#include "observe/analysis/profile.hpp"

namespace cuready {

/// The calls that failed, and whatever makes the figures less than the whole truth.
std::vector<Finding> findings_of(const Profile& profile);

}  // namespace cuready
