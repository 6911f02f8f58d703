#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "observe/analysis/profile.hpp"

namespace cuready {

/// The number in a launch that broke a limit. Together: "2,000 threads a block, and the limit is
/// 1,024".
struct LaunchFault {
  /// A cause's id.
  std::string cause;
  std::uint64_t value = 0;
  std::string words;
};

/// The first limit that `shape` breaks, if any does. The error code is no guide: CUDA releases
/// differ in which they return.
std::optional<LaunchFault> find_launch_fault(const LaunchShape& shape, const LaunchLimits& limits);

}  // namespace cuready
