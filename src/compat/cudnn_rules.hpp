#pragma once

#include <span>
#include <string>
#include <vector>

#include "compat/gpu_names.hpp"
#include "model/finding.hpp"
#include "model/version.hpp"

namespace cuready {

/// Whether a build of this cuDNN exists for the toolkit and the GPUs. "8" stands for any 8.x.
std::vector<Finding> check_cudnn(const Version& cudnn, const Version& cuda,
                                 std::span<const NamedGpu> gpus);

/// The cuDNN releases that do: "8.8 to 9.10", or "" if none.
std::string fitting_cudnn(const Version& cuda, std::span<const NamedGpu> gpus);

}  // namespace cuready
