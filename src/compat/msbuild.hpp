#pragma once

#include <string>
#include <vector>

#include "model/inventory.hpp"

// CUDA's integration with MSBuild, which a .vcxproj and CMake's Visual Studio generators need.
namespace cuready {

/// The variable by which that integration finds its toolkit: CUDA_PATH_V12_1.
std::string cuda_path_variable(const Version& cuda);

/// The CUDA releases whose .props file is in the folder, oldest first.
std::vector<Version> integrated_releases(const MsbuildFolder& folder);

/// A folder that lacks some of a toolkit's MSBuild files.
struct IntegrationGap {
  /// Points into the inventory.
  const VisualStudio* studio = nullptr;
  std::string folder;
  /// Those to copy from the toolkit. None if the toolkit was installed without them.
  std::vector<std::string> files;
};

/// In each installation that compiles C++: its own folder, and the one that `compiler` reads if
/// that is an earlier toolset of it. `compiler` may be null.
std::vector<IntegrationGap> integration_gaps(const Inventory& inventory, const Toolkit& toolkit,
                                             const Compiler* compiler);

}  // namespace cuready
