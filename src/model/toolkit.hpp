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
  /// The real program, not a link or a wrapper, unless that is all that could be found.
  std::string nvcc;
  std::string root;
  /// Holds cuda_runtime.h.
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
};

}  // namespace cuready
