#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "model/diagnosis.hpp"
#include "model/project_needs.hpp"

// One function an area. What makes the choice of a toolchain fail is the choice's to report.
namespace cuready {

Area gpu_area(const Inventory& inventory);
Area driver_area(const Inventory& inventory);
Area toolkit_area(const Inventory& inventory, const ToolchainChoice& choice,
                  const ToolchainRequest& request);
Area compiler_area(const Inventory& inventory, const ToolchainChoice& choice);
/// These two are for an inventory that has `windows`. The first stands for compiler_area().
Area msvc_area(const Inventory& inventory, const ToolchainChoice& choice);
Area msbuild_area(const Inventory& inventory, const ToolchainChoice& choice);
Area cmake_area(const Inventory& inventory, const ToolchainChoice& choice,
                const ToolchainRequest& request);
Area cudnn_area(const Inventory& inventory, const ToolchainChoice& choice);
Area python_area(const Inventory& inventory, const ToolchainChoice& choice);
Area project_area(const ProjectNeeds& project, const Inventory& inventory,
                  const ToolchainChoice& choice);

/// An area in which nothing was found.
inline Area empty_area(std::string_view name, std::string_view line = "none") {
  return {.name = std::string(name), .lines = {std::string(line)}, .present = false};
}

/// For what breaks one way of building or running, and leaves the chosen toolchain working.
inline std::vector<Finding> as_warnings(std::vector<Finding> findings) {
  for (Finding& finding : findings) {
    finding.severity = std::max(finding.severity, Severity::warning);
  }
  return findings;
}

}  // namespace cuready
