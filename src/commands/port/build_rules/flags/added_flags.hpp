#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "commands/port/build_rules/project_names.hpp"
#include "commands/port/engine/change.hpp"

namespace cuready::port::build {

struct AddedFlag {
  std::string text;
  Tool tool = Tool::nvcc;
  /// Whether an nvcc before CUDA 13 refuses it, so that the build must ask first.
  bool needs_cuda_13 = false;
  /// Where CMake takes a flag for the host's tools.
  std::string_view cmake_variable = "CMAKE_CXX_FLAGS";
};

/// Whether a build file that may compile `source` has the flag. An empty `source` is any.
bool is_flag_given(const BuildIndex& index, const AddedFlag& flag, std::string_view source);

/// Gives the flag to the tool wherever `source` may be compiled. Empty if no such place lacks it.
std::vector<Edit> add_flag(const BuildIndex& index, const AddedFlag& flag, std::string_view source);

}  // namespace cuready::port::build
