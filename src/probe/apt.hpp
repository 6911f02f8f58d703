#pragma once

#include <string>
#include <vector>

#include "host/survey.hpp"

namespace cuready {

/// The files of apt's sources that name NVIDIA's repository, where the keys that apt would check it
/// with include the one from before 2022 and not its successor.
void probe_apt_keys(Survey& survey, std::vector<std::string>& keyless_sources);

}  // namespace cuready
