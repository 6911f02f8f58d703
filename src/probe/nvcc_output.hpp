#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/arch.hpp"
#include "model/compiler.hpp"

// What a toolkit says of itself.
namespace cuready {

/// From `nvcc --version`.
std::optional<Version> parse_nvcc_version(std::string_view text);

/// From `nvcc --list-gpu-code`, which exists from CUDA 11.1 on. Sorted.
std::vector<Arch> parse_gpu_code_list(std::string_view text);

/// Where nvcc believes that it is. Each part is "" if it does not say.
struct NvccLayout {
  /// The real program's directory, even behind a wrapper.
  std::string here;
  std::string include_directory;
  std::string library_directory;
};

/// From the `#$ NAME=value` lines of `nvcc -v`.
NvccLayout parse_nvcc_layout(std::string_view text);

/// From host_config.h: the bounds of those version checks that still end in an #error.
CompilerLimits parse_host_config(std::string_view text);

/// From crt/math_functions.h: the newest glibc that agrees with its declarations, or nothing if no
/// known glibc disagrees. Distributions patch this header.
std::optional<Version> parse_glibc_limit(std::string_view text);

}  // namespace cuready
