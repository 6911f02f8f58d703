#pragma once

#include <span>

#include "logs/suspect.hpp"

namespace cuready::explain {

/// Architectures and host compilers against the toolkit.
std::span<const Judge> compiler_judges();
/// Where toolkits and their libraries are.
std::span<const Judge> toolkit_judges();
/// CUDA's integration with Visual Studio.
std::span<const Judge> msbuild_judges();
/// What Python packages need of the GPU and of NVIDIA's libraries.
std::span<const Judge> package_judges();
/// The driver and the GPU.
std::span<const Judge> runtime_judges();

}  // namespace cuready::explain
