#pragma once

#include <optional>

#include "model/diagnosis.hpp"
#include "model/project_needs.hpp"

namespace cuready {

/// An error means that CUDA programs cannot be built, or cannot run on a GPU that is there. A
/// warning means that some way of building or running is broken.
Diagnosis diagnose(Inventory inventory, const ToolchainRequest& request,
                   const std::optional<ProjectNeeds>& project = std::nullopt);

/// Whether using the chosen toolchain's environment cures this finding of the diagnosis.
bool environment_cures(const Finding& finding, const Diagnosis& diagnosis);

}  // namespace cuready
