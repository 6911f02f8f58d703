#pragma once

#include <optional>

#include "model/diagnosis.hpp"
#include "model/project_needs.hpp"

namespace cuready {

/// An error means that CUDA programs cannot be built, or cannot run on a GPU that is there. A
/// warning means that some way of building or running is broken.
Diagnosis diagnose(Inventory inventory, const ToolchainRequest& request,
                   const std::optional<ProjectNeeds>& project = std::nullopt);

}  // namespace cuready
