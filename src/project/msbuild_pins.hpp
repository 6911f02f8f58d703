#pragma once

#include <string_view>
#include <vector>

#include "project/build_files/build_file.hpp"

namespace cuready::project {

/// A CUDA release that a Visual Studio project names: `CUDA 8.0.props`, `$(CUDA_PATH_V8_0)` or
/// `...\CUDA\v8.0`.
struct MsbuildPin {
  /// "8.0" or "8_0", as a view of the file's bytes.
  std::string_view version;
  /// Whether MSBuild stops without that release, as against only searching a folder of it.
  bool is_import = false;
};

std::vector<MsbuildPin> msbuild_pins_in(const BuildStatement& statement);

}  // namespace cuready::project
