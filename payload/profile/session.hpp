// The state that the profiler's parts share.
#pragma once

#include <cstdint>
#include <mutex>
#include <string>

#include "profile/libraries.hpp"
#include "profile/tally.hpp"

namespace profiler {

struct Session {
  explicit Session(std::uint64_t most_spans) : tally(most_spans) {}

  Cupti cupti;
  /// Guards `tally`. It is never held across a call into CUPTI or the driver.
  std::mutex mutex;
  Tally tally;
  /// When the injection began, on CUPTI's clock.
  std::uint64_t started = 0;
  /// Otherwise calls are only watched for failure, which slows them less.
  bool times_calls = true;

  std::uint64_t now() const {
    std::uint64_t time = 0;
    cupti.get_timestamp(&time);
    return time;
  }
};

/// Never destroyed, since the program may call CUDA from its own static destructors.
Session& session();

/// Runs `work`, whose own calls to the driver are then not taken for the program's.
void unobserved(void (*work)());

// Each returns what went wrong, or "".

/// Follows the program's calls to the runtime and the driver.
std::string watch_calls();
/// Follows the kernels and copies that run on the GPUs.
std::string watch_activity();

}  // namespace profiler
