#pragma once

#include <string>

#include "host/host.hpp"
#include "model/project_needs.hpp"

namespace cuready {

/// Reads the build files and sources under the absolute `directory`, leaving out build outputs.
Result<ProjectNeeds> survey_project(const HostReader& host, const std::string& directory);

}  // namespace cuready
