// Segments that fit a warp's tile. A warp takes a batch of neighbouring segments and gives each a
// power of two of lanes. Laid end to end from the widest down, those groups are all aligned, so
// they fill tile after tile without a hole, and each tile is sorted in one run of the network.
#pragma once

#include <cstddef>

#include "oddeven/block/placement.cuh"
#include "oddeven/device/config.cuh"
#include "oddeven/device/job.cuh"
#include "oddeven/device/launcher.cuh"
#include "oddeven/device/segment_layout.cuh"
#include "oddeven/device/short_rows.cuh"
#include "oddeven/platform.cuh"

namespace oddeven {
namespace detail {

template <class Config>
struct ShortSegmentStorage {
  typename WarpTeams<Config>::Sorter::Storage sorter;
  Range ranges[kWarpThreads];
};

/// The lanes of a batch are numbered through all of its tiles.
struct Packing {
  int first_lane;
  int total_lanes;
};

/// Places this lane's group of 2^log_lanes, or nothing if `log_lanes` is negative.
ODDEVEN_DEVICE Packing pack_groups(int log_lanes) {
  const unsigned lower_lanes = (1U << lane()) - 1;
  Packing packing{-1, 0};
#pragma unroll
  for (int width = kLogWarpThreads; width >= 0; --width) {
    const unsigned members = __ballot_sync(kAllLanes, log_lanes == width);
    if (log_lanes == width) {
      packing.first_lane = packing.total_lanes + (__popc(members & lower_lanes) << width);
    }
    packing.total_lanes += __popc(members) << width;
  }
  return packing;
}

/// Fills `ranges` with each lane's part of one tile. `offered` is the segment that this lane
/// speaks for, and `head` the lane of this tile where it starts, if it does. Returns the level of
/// the segment that this lane is to work on.
template <int LogItems>
ODDEVEN_DEVICE int deal_segments(Range offered, int head, Range (&ranges)[kWarpThreads]) {
  ranges[lane()].count = 0;
  __syncwarp();
  if (0 <= head && head < kWarpThreads) {
    ranges[head] = offered;
  }
  __syncwarp();
  const unsigned heads = __ballot_sync(kAllLanes, ranges[lane()].count != 0);
  const unsigned heads_so_far = heads << (kWarpThreads - 1 - lane());
  const int lanes_past_head = __clz(static_cast<int>(heads_so_far));
  const Range segment = ranges[lane() - lanes_past_head];
  const int level = ceil_log2(static_cast<unsigned>(segment.count));
  const int skipped = lanes_past_head << LogItems;
  __syncwarp();
  ranges[lane()] = {segment.begin + static_cast<unsigned>(skipped), segment.count - skipped};
  __syncwarp();
  return skipped >> level == 0 ? level : 0;
}

/// Each warp takes `batch` segments, at most one for each lane. The lengths of those that are too
/// long for it raise `*longest`, unless that is null.
template <class Config, class Offset>
__global__ void __launch_bounds__(WarpTeams<Config>::kThreads,
                                  (ResidentBlocks<Config, WarpTeams<Config>::kThreads>::value))
    sort_short_segments_kernel(Job<Config> job, Segments<Offset> segments, int batch,
                               unsigned long long* longest) {
  using Teams = WarpTeams<Config>;
  constexpr int kLogItems = Config::Tuning::kLogItems;
  auto& storage = team_storage<ShortSegmentStorage<Config>>();
  await_previous_kernel();

  const std::size_t index =
      Teams::index() * static_cast<unsigned>(batch) + static_cast<unsigned>(lane());
  const Sequence segment =
      lane() < batch && index < segments.count ? segments[index] : Sequence{0, 0};
  const bool fits = segment.length() <= Teams::kSlots;
  if (!fits && longest != nullptr &&
      *static_cast<volatile unsigned long long*>(longest) < segment.length()) {
    atomicMax(longest, segment.length());
  }
  const Range offered{segment.begin, fits ? static_cast<int>(segment.length()) : 0};
  const int log_lanes = greater(ceil_log2(segment.length()) - kLogItems, 0);
  const Packing packing = pack_groups(offered.count != 0 ? log_lanes : -1);

  for (int done = 0; done < packing.total_lanes; done += kWarpThreads) {
    const int level = deal_segments<kLogItems>(offered, packing.first_lane - done, storage.ranges);
    typename Teams::Sorter(storage.sorter, job.ordering)
        .sort_mixed_groups(job.in, job.out, RangePerThread<kLogItems>{storage.ranges}, level);
  }
}

template <class Config, class Offset>
void sort_short_segments(Launcher& launcher, const Job<Config>& job, Segments<Offset> segments,
                         unsigned long long* longest) {
  using Tuning = typename Config::Tuning;
  const std::size_t resident_warps =
      launcher.multiprocessors() * (Tuning::kResidentThreads / kWarpThreads);
  const std::size_t batch =
      lesser(divide_up(segments.count, resident_warps), std::size_t{kWarpThreads});
  launcher.launch(sort_short_segments_kernel<Config, Offset>,
                  WarpTeams<Config>::shape(divide_up(segments.count, batch),
                                           sizeof(ShortSegmentStorage<Config>)),
                  job, segments, static_cast<int>(batch), longest);
}

}  // namespace detail
}  // namespace oddeven
