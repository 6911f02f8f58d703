#pragma once

#include <stdexcept>
#include <string>

namespace payload {

/// Why a payload cannot go on.
struct Failure : std::runtime_error {
  explicit Failure(const std::string& reason, int code = 0)
      : std::runtime_error(reason), cuda_error(code) {}

  /// The cudaError_t behind it, or 0.
  int cuda_error;
};

}  // namespace payload
