#pragma once

#include <string>

#include "observe/analysis/profile.hpp"
#include "output/json.hpp"
#include "output/style.hpp"

namespace cuready {

/// Where the wall time went, and the kernels, copies and calls that took the most.
std::string render_profile(const Profile& profile, const Style& style);
/// The same with nothing left out, as the fields of `profile --json`.
Json profile_fields(const Profile& profile);

}  // namespace cuready
