// Segments that fit a warp's tile. A warp takes a batch of neighbouring segments and gives each a
// power of two of lanes. Laid end to end from the widest down, those groups are all aligned, so
// they fill tile after tile without a hole, and each tile is sorted in one run of the network.
#pragma once

#include <cstddef>
#include <type_traits>

#include "oddeven/block/placement.cuh"
#include "oddeven/device/config.cuh"
#include "oddeven/device/job.cuh"
#include "oddeven/device/launcher.cuh"
#include "oddeven/device/segment_layout.cuh"
#include "oddeven/device/short_rows.cuh"
#include "oddeven/platform.cuh"
#include "oddeven/warp/merge.cuh"

namespace oddeven {
namespace detail {

/// Narrow offsets make for cheaper addresses.
template <class Offset>
using IndexFor = std::conditional_t<sizeof(Offset) <= 4, unsigned, std::size_t>;

template <class Config, class Offset>
using ShortSegmentStorage =
    typename WarpTeams<Config>::template StorageWithShares<IndexFor<Offset>>;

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
  for (int width = log_warp_threads; width >= 0; --width) {
    const unsigned members = __ballot_sync(all_lanes, log_lanes == width);
    if (log_lanes == width) {
      packing.first_lane = packing.total_lanes + (__popc(members & lower_lanes) << width);
    }
    packing.total_lanes += __popc(members) << width;
  }
  return packing;
}

/// Fills `shares` with each lane's part of one tile, and returns this lane's group. `offered` is
/// the segment that this lane speaks for, and `head` the lane of this tile where it starts, if any.
template <int LogItems, class Index>
ODDEVEN_DEVICE LaneGroup deal_segments(Share<Index> offered, int head,
                                       Share<Index> (&shares)[warp_threads]) {
  shares[lane()].count = 0;
  __syncwarp();
  if (0 <= head && head < warp_threads) {
    shares[head] = offered;
  }
  __syncwarp();
  const unsigned heads = __ballot_sync(all_lanes, shares[lane()].count != 0);
  const int member = __clz(static_cast<int>(heads << (warp_threads - 1 - lane())));
  const Share<Index> segment = shares[lane() - member];
  const int skipped = member << LogItems;
  __syncwarp();
  shares[lane()] = {segment.offset + static_cast<Index>(skipped), segment.count - skipped};
  __syncwarp();
  return {member, ((segment.count - 1) >> LogItems) + 1};
}

/// Most lengths raise nothing, and a read spares them the queue for the atomic.
ODDEVEN_DEVICE void raise_bound(unsigned long long* bound, unsigned long long length) {
  if (*static_cast<volatile unsigned long long*>(bound) < length) {
    atomicMax(bound, length);
  }
}

/// Each warp takes `batch` segments, at most one for each lane. The lengths of those that are too
/// long for it raise `*longest`, unless that is null.
template <class Config, class Offset>
__global__ void __launch_bounds__(WarpTeams<Config>::block_threads,
                                  (ResidentBlocks<Config, WarpTeams<Config>::block_threads>::value))
    sort_short_segments_kernel(Job<Config> job, Segments<Offset> segments, int batch,
                               unsigned long long* longest) {
  using Teams = WarpTeams<Config>;
  using Index = IndexFor<Offset>;
  constexpr int log_thread_items = Teams::log_thread_items;
  auto& storage = team_storage<ShortSegmentStorage<Config, Offset>>();
  await_previous_kernel();

  const std::size_t index =
      Teams::index() * static_cast<unsigned>(batch) + static_cast<unsigned>(lane());
  const Sequence segment =
      lane() < batch && index < segments.count ? segments[index] : Sequence{0, 0};
  const bool fits = segment.length() <= Teams::slot_count;
  if (!fits && longest != nullptr) {
    raise_bound(longest, segment.length());
  }
  const Share<Index> offered{static_cast<Index>(segment.begin),
                             fits ? static_cast<int>(segment.length()) : 0};
  const int log_lanes = greater(ceil_log2(segment.length()) - log_thread_items, 0);
  const Packing packing = pack_groups(offered.count != 0 ? log_lanes : -1);

  for (int done = 0; done < packing.total_lanes; done += warp_threads) {
    const LaneGroup group =
        deal_segments<log_thread_items>(offered, packing.first_lane - done, storage.shares);
    typename Teams::Sorter(storage.sorter, job.ordering)
        .sort_in_lanes(job.in, job.out, SharePerThread<Index, log_thread_items>{0, storage.shares},
                       group);
  }
}

template <class Config, class Offset>
void sort_short_segments(Launcher& launcher, const Job<Config>& job, Segments<Offset> segments,
                         unsigned long long* longest) {
  using Tuning = typename Config::Tuning;
  const std::size_t resident_warps =
      launcher.multiprocessors() * (Tuning::resident_threads / warp_threads);
  const std::size_t batch =
      lesser(divide_up(segments.count, resident_warps), std::size_t{warp_threads});
  launcher.launch(sort_short_segments_kernel<Config, Offset>,
                  WarpTeams<Config>::shape(divide_up(segments.count, batch),
                                           sizeof(ShortSegmentStorage<Config, Offset>)),
                  job, segments, static_cast<int>(batch), longest);
}

}  // namespace detail
}  // namespace oddeven
