#pragma once

#include <algorithm>
#include <array>

#include "common/cuda.cuh"

namespace proof {

/// The median of five runs, after one that loads the code.
template <class Work>
long long median_nanoseconds(Work work) {
  const payload::GpuTimer timer;
  timer.nanoseconds(work);
  std::array<long long, 5> times{};
  for (long long& time : times) {
    time = timer.nanoseconds(work);
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

}  // namespace proof
