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
  using Sorter = TileSorter<Config, log_warp_threads>;
  static constexpr int log_thread_items = Sorter::Tile::log_thread_items;
  static constexpr int slot_count = Sorter::Tile::slot_count;
  static constexpr int block_warps = Config::Tuning::warps_per_block;
  static constexpr int block_threads = block_warps * warp_threads;

  template <class Index>
  struct StorageWithShares {
    typename Sorter::Storage sorter;
    Share<Index> shares[warp_threads];
  };

  static LaunchShape shape(std::size_t warps, std::size_t bytes_each) {
    return {divide_up(warps, block_warps), warp_threads, block_warps, bytes_each};
  }

  ODDEVEN_DEVICE static std::size_t index() {
    return std::size_t{blockIdx.x} * block_warps + threadIdx.y;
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

  int rows() const { return WarpTeams<Config>::slot_count >> level; }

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

  int rows() const { return warp_threads / lanes; }

  ODDEVEN_DEVICE void sort(const Job<Config>& job, Range keys, int length) const {
    auto& storage = team_storage<Storage>();
    const LaneGroup group{lane() % lanes, lanes};
    const int row_begin = lane() / lanes * length;
    const int skipped = group.index << Teams::log_thread_items;
    storage.shares[lane()] = {static_cast<unsigned>(row_begin + skipped),
                              row_begin < keys.count ? length - skipped : 0};
    __syncwarp();
    const SharePerThread<unsigned, Teams::log_thread_items> placement{keys.begin, storage.shares};
    typename Teams::Sorter(storage.sorter, job.ordering)
        .sort_in_lanes(job.in, job.out, placement, group);
  }
};

template <class Config, class Rows>
__global__ void __launch_bounds__(WarpTeams<Config>::block_threads,
                                  (ResidentBlocks<Config, WarpTeams<Config>::block_threads>::value))
    sort_short_rows_kernel(Job<Config> job, Rows rows, std::size_t keys, int warp_keys,
                           int length) {
  await_previous_kernel();
  const std::size_t begin = WarpTeams<Config>::index() * static_cast<unsigned>(warp_keys);
  if (__all_sync(all_lanes, begin < keys) != 0) {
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

/// `job`, for tiles that hold several rows of `length`.
template <class Config>
Job<Config> wrapping_indices(Job<Config> job, std::size_t length) {
  job.in = wrapped_at(job.in, static_cast<unsigned>(length));
  return job;
}

template <class Config>
void sort_short_rows(Launcher& launcher, const Job<Config>& job, const RowLayout& layout) {
  using Teams = WarpTeams<Config>;
  const int level = ceil_log2(layout.length);
  if (layout.length == std::size_t{1} << level) {
    // With no padding between the rows, they are the aligned groups of one long sequence.
    sort_tiles(launcher, job, RowLayout{1, layout.rows * layout.length}, Lengths{0},
               ceil_log2(Teams::block_threads), level);
  } else if (level <= Teams::log_thread_items) {
    launch_short_rows(launcher, job, layout, ThreadRows<Config>{level});
  } else {
    const auto lanes =
        static_cast<int>(divide_up(layout.length, Teams::Sorter::Tile::thread_items));
    launch_short_rows(launcher, job, layout, LaneRows<Config>{lanes});
  }
}

}  // namespace detail
}  // namespace oddeven
