#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/arch.hpp"
#include "model/version.hpp"

namespace cuready::port {

/// What the ported tree must build with. None of it need be installed.
struct Target {
  Version cuda;
  /// Never empty.
  std::vector<Arch> archs;
  /// The folder that holds `bin/nvcc`, when that toolkit is installed.
  std::optional<std::string> toolkit_root;
  /// The path of the C++ compiler that nvcc will use.
  std::optional<std::string> host_compiler;
  std::optional<Version> cmake;
  std::optional<Version> cudnn;
};

}  // namespace cuready::port
