// Rows of which a warp holds several. Warps work alone.
#pragma once

#include <cstddef>

#include "oddeven/block/placement.cuh"
#include "oddeven/block/sorter.cuh"
#include "oddeven/device/config.cuh"
#include "oddeven/device/job.cuh"
#include "oddeven/device/launcher.cuh"
#include "oddeven/device/row_layout.cuh"
#include "oddeven/device/sort_tiles.cuh"
#include "oddeven/platform.cuh"
#include "oddeven/warp/merge.cuh"

namespace oddeven {
namespace detail {

/// Blocks of warps that are each a team.
template <class Config>
struct WarpTeams {
  using Sorter = TileSorter<Config, kLogWarpThreads>;
  static constexpr int kLogItems = Sorter::Tile::kLogItems;
  static constexpr int kSlots = Sorter::Tile::kSlots;
  static constexpr int kWarps = Config::Tuning::kWarpsPerBlock;
  static constexpr int kThreads = kWarps * kWarpThreads;

  template <class Index>
  struct StorageWithShares {
    typename Sorter::Storage sorter;
    Share<Index> shares[kWarpThreads];
  };

  static LaunchShape shape(std::size_t warps, std::size_t bytes_each) {
    return {divide_up(warps, kWarps), kWarpThreads, kWarps, bytes_each};
  }

  ODDEVEN_DEVICE static std::size_t index() {
    return std::size_t{blockIdx.x} * kWarps + threadIdx.y;
  }
};

// Two ways to lay rows into a warp's tile. Each has the `Storage` that it needs, says how many
// rows fit, and sorts the rows in a range of keys.

/// Rows padded to 2^level slots, no more than a thread holds.
template <class Config>
struct ThreadRows {
  using Sorter = typename WarpTeams<Config>::Sorter;
  using Storage = typename Sorter::Storage;

  int level;

  int rows() const { return WarpTeams<Config>::kSlots >> level; }

  ODDEVEN_DEVICE void sort(const Job<Config>& job, Range keys, int length) const {
    Sorter(team_storage<Storage>(), job.ordering)
        .sort_in_threads(job.in, job.out, PaddedRows{keys, length, level}, level);
  }
};

/// Rows padded to the slots of `lanes` threads, which need not be a power of two.
template <class Config>
struct LaneRows {
  using Teams = WarpTeams<Config>;
  using Storage = typename Teams::template StorageWithShares<unsigned>;

  int lanes;

  int rows() const { return kWarpThreads / lanes; }

  ODDEVEN_DEVICE void sort(const Job<Config>& job, Range keys, int length) const {
    auto& storage = team_storage<Storage>();
    const LaneGroup group{lane() % lanes, lanes};
    const int row_begin = lane() / lanes * length;
    const int skipped = group.index << Teams::kLogItems;
    storage.shares[lane()] = {static_cast<unsigned>(row_begin + skipped),
                              row_begin < keys.count ? length - skipped : 0};
    __syncwarp();
    const SharePerThread<unsigned, Teams::kLogItems> placement{keys.begin, storage.shares};
    typename Teams::Sorter(storage.sorter, job.ordering)
        .sort_in_lanes(job.in, job.out, placement, group);
  }
};

template <class Config, class Rows>
__global__ void __launch_bounds__(WarpTeams<Config>::kThreads,
                                  (ResidentBlocks<Config, WarpTeams<Config>::kThreads>::value))
    sort_short_rows_kernel(Job<Config> job, Rows rows, std::size_t keys, int warp_keys,
                           int length) {
  await_previous_kernel();
  const std::size_t begin = WarpTeams<Config>::index() * static_cast<unsigned>(warp_keys);
  if (__all_sync(kAllLanes, begin < keys) != 0) {
    rows.sort(job, clipped_range(begin, keys, warp_keys), length);
  }
}

template <class Config, class Rows>
void launch_short_rows(Launcher& launcher, const Job<Config>& job, const RowLayout& layout,
                       Rows rows) {
  const int length = static_cast<int>(layout.length);
  const std::size_t warps = divide_up(layout.rows, static_cast<std::size_t>(rows.rows()));
  launcher.launch(sort_short_rows_kernel<Config, Rows>,
                  WarpTeams<Config>::shape(warps, sizeof(typename Rows::Storage)), job, rows,
                  layout.rows * layout.length, rows.rows() * length, length);
}

template <class Config>
void sort_short_rows(Launcher& launcher, const Job<Config>& job, const RowLayout& layout) {
  using Teams = WarpTeams<Config>;
  const int level = ceil_log2(layout.length);
  if (layout.length == std::size_t{1} << level) {
    // With no padding between the rows, they are the aligned groups of one long sequence.
    sort_tiles(launcher, job, RowLayout{1, layout.rows * layout.length}, Lengths{0},
               ceil_log2(Teams::kThreads), level);
  } else if (level <= Teams::kLogItems) {
    launch_short_rows(launcher, job, layout, ThreadRows<Config>{level});
  } else {
    const auto lanes = static_cast<int>(divide_up(layout.length, Teams::Sorter::Tile::kItems));
    launch_short_rows(launcher, job, layout, LaneRows<Config>{lanes});
  }
}

}  // namespace detail
}  // namespace oddeven
