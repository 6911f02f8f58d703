#pragma once

#include <optional>
#include <string>
#include <vector>

#include "build/build_project.hpp"
#include "build/preview_result.hpp"

namespace cuready {

/// What building the project of `local` on `machine`, which may be the same, would take. For `run`,
/// `words` are what followed `--`. It changes nothing.
Result<BuildPreview> preview_build(const HostReader& local, const HostReader& machine,
                                   const BuildRequest& request,
                                   const std::optional<std::vector<std::string>>& words);

}  // namespace cuready
