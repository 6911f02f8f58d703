// The numbers in a call's arguments.
#pragma once

#include <cupti.h>

#include <cstdint>

#include "profile/events.hpp"

namespace profiler {

/// Whether the callback is for a function that launches one kernel.
bool is_launch(CUpti_CallbackDomain domain, CUpti_CallbackId id);

struct LaunchArguments {
  LaunchShape shape;
  /// Null for a call to the runtime, which names a kernel by its host stub.
  CUfunction kernel = nullptr;
};

/// `parameters` are a callback's `functionParams`, and may be null.
LaunchArguments launch_arguments(CUpti_CallbackDomain domain, CUpti_CallbackId id,
                                 const void* parameters);
/// The size of an allocation, a copy or a fill; 0 for other calls.
std::uint64_t size_argument(CUpti_CallbackDomain domain, CUpti_CallbackId id,
                            const void* parameters);

}  // namespace profiler
