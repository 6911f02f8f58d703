#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "model/arch.hpp"
#include "model/compiler.hpp"
#include "model/version.hpp"

namespace cuready {

/// How a toolkit was found, from the strongest sign that the user means it to the weakest.
enum class ToolkitOrigin : std::uint8_t {
  cudacxx,    ///< The variable CUDACXX.
  cuda_home,  ///< CUDA_HOME or CUDA_PATH.
  path,       ///< It is the `nvcc` that a shell runs.
  cuready,    ///< `cuready toolchain install`.
  system,     ///< /usr/local, /opt, a distribution's package, or further along PATH.
  conda,      ///< A conda environment.
};

std::string_view name_of(ToolkitOrigin origin);

struct Toolkit {
  /// With links resolved. A wrapper script stays, since it may be there for a reason.
  std::string nvcc;
  /// The link through which PATH or CUDACXX names it, if nvcc cannot work through that link.
  std::string broken_link;
  std::string root;
  /// Holds the runtime's headers, or is "" if none were found.
  std::string include_directory;
  /// Holds libcudart.
  std::string library_directory;
  /// 13.0.88. Empty only if there is a `problem`.
  Version version;
  /// Strongest first; never empty.
  std::vector<ToolkitOrigin> origins;
  /// What it compiles for, sorted and without suffixes.
  std::vector<Arch> archs;
  CompilerLimits limits;
  /// Why it cannot be used, or "" if nothing is known against it.
  std::string problem;
  /// On Windows, the names of the files in msbuild_extensions().
  std::vector<std::string> msbuild_files;

  /// Where it keeps the files that teach MSBuild to compile CUDA.
  [[nodiscard]] std::string msbuild_extensions() const {
    return root + "/extras/visual_studio_integration/MSBuildExtensions";
  }
};

/// "CUDA 13.0.88 (/usr/local/cuda-13.0)".
std::string describe(const Toolkit& toolkit);

}  // namespace cuready
