// The merge-path search, by several lanes at once to shorten its chain of dependent loads.
#pragma once

#include <cstddef>

#include "oddeven/platform.cuh"

namespace oddeven {
namespace detail {

/// Two neighbouring sorted runs: [begin, middle) and [middle, end).
struct RunPair {
  std::size_t begin;
  std::size_t middle;
  std::size_t end;
};

/// How many of the first `count` keys of the stable merge of `runs` come from the first run.
/// Each aligned group of `Lanes` lanes makes one search; the whole warp calls.
template <int Lanes, class Key, class Ordering>
ODDEVEN_DEVICE std::size_t find_split(const Key* keys, RunPair runs, std::size_t count,
                                      const Ordering& ordering) {
  const int member = lane() % Lanes;
  const unsigned group = all_lanes >> (warp_threads - Lanes) << (lane() - member);
  std::size_t low = count - lesser(count, runs.end - runs.middle);
  std::size_t high = lesser(count, runs.middle - runs.begin);
  while (__any_sync(all_lanes, low < high)) {
    // The probes cut [low, high] into Lanes + 1 parts; those that hold are a prefix of the group.
    const std::size_t step = (high - low) / (Lanes + 1) + 1;
    const std::size_t probe = low + step * static_cast<std::size_t>(member + 1) - 1;
    const bool taken = probe < high && !ordering.before(keys[runs.middle + (count - 1 - probe)],
                                                        keys[runs.begin + probe]);
    low += step * static_cast<std::size_t>(__popc(__ballot_sync(all_lanes, taken) & group));
    high = lesser(high, low + step - 1);
  }
  return low;
}

}  // namespace detail
}  // namespace oddeven
