// Sorting by whole blocks: a sequence that fits a tile, or the first runs of a longer one.
#pragma once

#include <cstddef>

#include "oddeven/block/sorter.cuh"
#include "oddeven/device/config.cuh"
#include "oddeven/device/job.cuh"
#include "oddeven/device/launcher.cuh"
#include "oddeven/device/row_layout.cuh"
#include "oddeven/platform.cuh"

namespace oddeven {
namespace detail {

template <class Config, int LogThreads, class Tiles>
__global__ void __launch_bounds__(1 << LogThreads, (ResidentBlocks<Config, 1 << LogThreads>::value))
    sort_tiles_kernel(Job<Config> job, Tiles tiles) {
  using Sorter = TileSorter<Config, LogThreads>;
  using Tile = typename Sorter::Tile;
  await_previous_kernel();
  tiles.for_each([&](Sequence sequence, std::size_t tile) {
    Sorter(team_storage<typename Sorter::Storage>(), job.ordering)
        .sort(job.in, job.home_of_runs(sequence.length(), Tile::kLogSlots),
              clipped_range(sequence.begin + tile * Tile::kSlots, sequence.end, Tile::kSlots));
  });
}

template <class Config, class Layout>
void sort_tiles(Launcher&, const Job<Config>&, const Layout&, int, Lengths, Int<kLogWarpThreads>) {}

/// Sorts every tile of the sequences with these `lengths`, by teams of 2^log_threads: more than a
/// warp, and at most 2^LogThreads.
template <class Config, class Layout, int LogThreads = largest_team<Config>(kMostSharedBytes)>
void sort_tiles(Launcher& launcher, const Job<Config>& job, const Layout& layout, int log_threads,
                Lengths lengths, Int<LogThreads> = {}) {
  if (log_threads < LogThreads) {
    sort_tiles(launcher, job, layout, log_threads, lengths, Int<LogThreads - 1>{});
    return;
  }
  using Tile = typename TileSorter<Config, LogThreads>::Tile;
  const auto tiles = plan_tiles<Config>(launcher, layout, LogThreads, Tile::kSlots, lengths);
  launcher.launch(sort_tiles_kernel<Config, LogThreads, typename Layout::Tiles>,
                  {tiles.blocks(), Tile::kThreads, 1, tile_shared_bytes<Config, LogThreads>()}, job,
                  tiles);
}

}  // namespace detail
}  // namespace oddeven
