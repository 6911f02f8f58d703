// What the profiler observes, as plain values that need no CUDA header.
#pragma once

#include <cstdint>
#include <string>

#include "profile/busy_time.hpp"
#include "profile/launch.hpp"

namespace profiler {

/// Where on the GPUs something ran.
struct Place {
  std::uint32_t device = 0;
  std::uint32_t stream = 0;
};

struct KernelRun {
  const char* name = "";
  Interval time;
  Place place;
  LaunchShape shape;
  std::uint64_t registers = 0;
  /// Shared with the call that asked for it.
  std::uint32_t correlation = 0;
};

/// A copy, or the filling of memory with a value.
struct CopyRun {
  /// "host_to_device", "memset"...
  const char* kind = "";
  bool pageable = false;
  std::uint64_t bytes = 0;
  Interval time;
  Place place;
  std::uint32_t correlation = 0;
};

/// A call that the program or one of its libraries made to the CUDA runtime or driver.
struct Call {
  const char* function = "";
  Interval time;
  /// How much of that went into creating a context or loading code.
  std::uint64_t startup = 0;
  std::uint32_t thread = 0;
  std::uint32_t correlation = 0;
};

struct FailedCall {
  std::string function;
  int code = 0;
  bool is_launch = false;
  /// The kernel that it tried to launch, or else the last one that its thread did launch.
  std::string kernel;
  LaunchShape shape;
  /// The size of an allocation or a copy.
  std::uint64_t bytes = 0;
};

/// What is looked up only the first time that a call fails in one way.
struct FailureDetails {
  /// "cudaErrorInvalidValue".
  std::string error;
  LaunchLimits limits;
  std::uint64_t device_memory_bytes = 0;
};

}  // namespace profiler
