#pragma once

#include <string>
#include <vector>

#include "host/host.hpp"

namespace cuready::build {

/// The paths of those files that are compiled programs, and not scripts or libraries.
std::vector<std::string> programs_among(const HostReader& host, const std::vector<FileInfo>& files);

}  // namespace cuready::build
