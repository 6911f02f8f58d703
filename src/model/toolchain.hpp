#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/compiler.hpp"
#include "model/finding.hpp"
#include "model/toolkit.hpp"

namespace cuready {

/// What the user insists on, by option or in cuready.toml. The rest is cuready's choice.
struct ToolchainRequest {
  /// 12 or 12.4.
  std::optional<Version> cuda;
  std::optional<CompilerId> compiler;
  std::vector<Arch> archs;
  /// The C++ standard that the project needs: 17.
  std::optional<int> standard;
  /// Whether the architectures and the host compiler that a build names give way to the chosen.
  bool retarget = false;
};

/// A toolkit, a host compiler and targets that work together.
struct Toolchain {
  Toolkit toolkit;
  Compiler compiler;
  /// Sorted; never empty.
  std::vector<Arch> archs;
  /// As ToolchainRequest::retarget asks.
  bool retargets = false;
  /// The library folders of the active PyTorch's NVIDIA wheels, if they suit the toolkit.
  std::vector<std::string> wheel_libraries{};
};

/// A toolkit or compiler that was passed over.
struct Rejection {
  /// "CUDA 9.0 (/usr/local/cuda-9.0)".
  std::string candidate;
  Finding reason;
};

struct ToolchainChoice {
  std::optional<Toolchain> toolchain;
  std::vector<Rejection> rejections;
  /// With a toolchain, what to know about it. Without one, at least one error that says why.
  std::vector<Finding> findings;
};

/// nvcc's flags for machine code for each of `archs`, and PTX for the newest.
std::vector<std::string> gencode_flags(std::span<const Arch> archs);
/// "CUDA 13.0.88, g++ 12.2.0, sm_90".
std::string describe(const Toolchain& toolchain);

}  // namespace cuready
