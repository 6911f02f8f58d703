#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "project/build_files/build_index.hpp"

namespace cuready::project {

/// The statements whose value ends up after `sm_` or `compute_`, each with those where it does.
std::map<const BuildStatement*, std::vector<const BuildStatement*>> settings_used_as_archs(
    const BuildIndex& index);

/// Whether a variable's name says that it holds GPU architectures: CUDA_ARCH, GPU_TARGETS, SMS.
bool is_named_for_archs(std::string_view variable);

/// Whether the statement calls CUDA_SELECT_NVCC_ARCH_FLAGS or a project's version of it.
bool calls_arch_selector(const BuildStatement& statement);

}  // namespace cuready::project
