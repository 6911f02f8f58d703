// The sizes of a launch, and their limits. cuready itself includes this too.
#pragma once

#include <array>
#include <cstdint>

namespace profiler {

using Extent = std::array<std::uint64_t, 3>;

struct LaunchShape {
  Extent grid{};
  Extent block{};
  std::uint64_t dynamic_shared_bytes = 0;

  bool operator==(const LaunchShape& other) const {
    return grid == other.grid && block == other.block &&
           dynamic_shared_bytes == other.dynamic_shared_bytes;
  }
};

/// What a launch had to fit, by the driver's word. Zero is unknown.
struct LaunchLimits {
  Extent grid{};
  Extent block{};
  std::uint64_t threads = 0;
  std::uint64_t registers = 0;
  std::uint64_t shared_bytes = 0;
  std::uint64_t shared_bytes_on_request = 0;
  /// Ten times the major compute capability plus the minor.
  std::uint64_t arch = 0;
  std::uint64_t kernel_threads = 0;
  std::uint64_t kernel_registers = 0;
  std::uint64_t kernel_static_shared_bytes = 0;
  std::uint64_t kernel_dynamic_shared_bytes = 0;
};

}  // namespace profiler
