// Rows that fit a warp's tile. Warps work alone, each on as many whole rows as it can hold.
#pragma once

#include <cstddef>

#include "oddeven/block/placement.cuh"
#include "oddeven/block/sorter.cuh"
#include "oddeven/device/config.cuh"
#include "oddeven/device/job.cuh"
#include "oddeven/device/launcher.cuh"
#include "oddeven/device/row_layout.cuh"
#include "oddeven/platform.cuh"

namespace oddeven {
namespace detail {

/// Blocks of warps that are each a team.
template <class Config>
struct WarpTeams {
  using Sorter = TileSorter<Config, kLogWarpThreads>;
  static constexpr int kLogSlots = Sorter::Tile::kLogSlots;
  static constexpr int kSlots = Sorter::Tile::kSlots;
  static constexpr int kWarps = Config::Tuning::kWarpsPerBlock;
  static constexpr int kThreads = kWarps * kWarpThreads;

  static LaunchShape shape(std::size_t warps, std::size_t bytes_each) {
    return {divide_up(warps, kWarps), kWarpThreads, kWarps, bytes_each};
  }

  ODDEVEN_DEVICE static std::size_t index() {
    return std::size_t{blockIdx.x} * kWarps + threadIdx.y;
  }
};

ODDEVEN_DEVICE Range place_rows(Range keys, int, int, Bool<false> /*gaps*/) {
  return keys;
}

ODDEVEN_DEVICE PaddedRows place_rows(Range keys, int length, int level, Bool<true> /*gaps*/) {
  return {keys, length, level};
}

/// Each row takes 2^level slots. `Gaps` says whether that leaves padding between rows.
template <class Config, bool Gaps>
__global__ void __launch_bounds__(WarpTeams<Config>::kThreads,
                                  (ResidentBlocks<Config, WarpTeams<Config>::kThreads>::value))
    sort_short_rows_kernel(Job<Config> job, std::size_t keys, int length, int level) {
  using Teams = WarpTeams<Config>;
  using Sorter = typename Teams::Sorter;
  await_previous_kernel();
  const int warp_keys = length << (Teams::kLogSlots - level);
  const std::size_t begin = Teams::index() * static_cast<unsigned>(warp_keys);
  if (begin < keys) {
    const auto rows =
        place_rows(clipped_range(begin, keys, warp_keys), length, level, Bool<Gaps>{});
    Sorter(team_storage<typename Sorter::Storage>(), job.ordering)
        .sort_groups(job.in, job.out, rows, level);
  }
}

template <class Config>
void sort_short_rows(Launcher& launcher, const Job<Config>& job, const RowLayout& layout) {
  using Teams = WarpTeams<Config>;
  const int length = static_cast<int>(layout.length);
  const int level = ceil_log2(layout.length);
  const bool gaps = length != 1 << level && level != Teams::kLogSlots;
  const std::size_t warps = divide_up(layout.rows, std::size_t{Teams::kSlots} >> level);
  launcher.launch(
      gaps ? sort_short_rows_kernel<Config, true> : sort_short_rows_kernel<Config, false>,
      Teams::shape(warps, sizeof(typename Teams::Sorter::Storage)), job,
      layout.rows * layout.length, length, level);
}

}  // namespace detail
}  // namespace oddeven
