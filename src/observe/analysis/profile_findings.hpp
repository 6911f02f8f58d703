#pragma once

#include <vector>

#include "model/finding.hpp"
#include "observe/analysis/profile.hpp"

namespace cuready {

/// Whatever the observer missed, and work that was left on the GPU.
std::vector<Finding> gaps_in(const Profile& profile);

/// The calls that failed, and whatever makes the figures less than the whole truth.
std::vector<Finding> findings_of(const Profile& profile);

}  // namespace cuready
