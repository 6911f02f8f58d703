// Sorting rows of 16-bit keys two tiles at a time. Each item holds one key of each tile, and from
// sm_90 on one instruction compares both.
#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "oddeven/block/network.cuh"
#include "oddeven/block/placement.cuh"
#include "oddeven/block/tile.cuh"
#include "oddeven/device/config.cuh"
#include "oddeven/device/job.cuh"
#include "oddeven/device/launcher.cuh"
#include "oddeven/device/row_layout.cuh"
#include "oddeven/platform.cuh"
#include "oddeven/thread/exchange.cuh"

namespace oddeven {
namespace detail {

template <class Config, class Tiles>
using HasTwinTiles = Bool<(sizeof(typename Config::Key) == 2 && !Config::ties_show &&
                           std::is_same<Tiles, RowTiles>::value)>;

/// Does the work of sort_tiles_kernel for two neighbouring tiles.
template <class Config>
__global__ void __launch_bounds__(
    1 << Config::Tuning::log_max_threads,
    (ResidentBlocks<Config, 1 << Config::Tuning::log_max_threads>::value))
    sort_twin_tiles_kernel(Job<Config> job, RowTiles tiles, int level, TwinExchange exchange) {
  using Key = typename Config::Key;
  using Code = TwinCode<Key, typename Config::Order>;
  using Tuning = typename Config::Tuning;
  using Tile = detail::Tile<std::uint32_t, Tuning::log_thread_items, Tuning::log_max_threads>;
  constexpr int count = Tile::thread_items;
  constexpr int striped = log_warp_threads;
  constexpr int log_warp_slots = Tile::log_thread_items + log_warp_threads;
  const auto first = [] { return Tile::template first_slot<striped>(recomputed(team_thread())); };
  const auto range_of = [&](unsigned twin) {
    const unsigned slots = blockDim.x * count;
    Range range{0, 0};
    if (2 * blockIdx.x + twin < tiles.blocks()) {
      tiles.visit_tile(2 * blockIdx.x + twin, [&](Sequence row, std::size_t tile) {
        range = clipped_range(row.begin + tile * slots, row.end, static_cast<int>(slots));
      });
    }
    return WholeRange{range};
  };
  await_previous_kernel();

  Tile tile(team_storage<typename Tile::Storage>());
  const WholeRange low = range_of(0);
  const WholeRange high = range_of(1);
  high.template for_each<1, 0>(job.in.keys, team_thread() * count,
                               [](int, const Key& key) { prefetch(key); });
  const std::uint32_t padding = detail::bit_cast<std::uint16_t>(job.ordering.padding());
#pragma unroll
  for (int i = 0; i < count; ++i) {
    tile.items[i] = padding;
  }
  low.template for_each<count, warp_threads>(job.in.keys, first(), [&](int i, const Key& key) {
    tile.items[i] = detail::bit_cast<std::uint16_t>(key);
  });
#pragma unroll
  for (int i = 0; i < count; ++i) {
    tile.items[i] += padding << 16;
  }
  high.template for_each<count, warp_threads>(job.in.keys, first(), [&](int i, const Key& key) {
    tile.items[i] += (detail::bit_cast<std::uint16_t>(key) - padding) << 16;
  });
#pragma unroll
  for (int i = 0; i < count; ++i) {
    tile.items[i] = Code::encode(tile.items[i]);
  }
  if (level < log_warp_slots) {
    tile.template transpose<striped, 0>();
  }
  const int filled = greater(low.count, high.count);
  const bool vacant = __all_sync(all_lanes, first() >= filled) != 0;
  TileNetwork<Tile, TwinExchange, Tuning::shuffle_levels>(tile, exchange).sort(level, vacant);
  tile.template transpose<0, striped>();
#pragma unroll
  for (int i = 0; i < count; ++i) {
    tile.items[i] = Code::decode(tile.items[i]);
  }
  Key* const out = job.home_of_runs(tiles.length, level).keys;
  low.template for_each<count, warp_threads>(out, first(), [&](int i, Key& key) {
    key = detail::bit_cast<Key>(static_cast<std::uint16_t>(tile.items[i]));
  });
  high.template for_each<count, warp_threads>(out, first(), [&](int i, Key& key) {
    key = detail::bit_cast<Key>(static_cast<std::uint16_t>(tile.items[i] >> 16));
  });
}

/// Sorts the groups of 2^level keys in `tiles` and returns true, if twins are faster. `shape` is
/// that of sort_tiles_kernel.
template <class Config>
bool try_twin_tiles(Launcher& launcher, const Job<Config>& job, RowTiles tiles, LaunchShape shape,
                    int level, Bool<true> /*has_twin_tiles*/) {
  if (tiles.blocks() < launcher.multiprocessors() * Config::Tuning::least_twin_tiles ||
      launcher.architecture(sort_twin_tiles_kernel<Config>) < 90) {
    return false;
  }
  shape.blocks = divide_up(tiles.blocks(), 2);
  launcher.launch(sort_twin_tiles_kernel<Config>, shape, job, tiles, level, TwinExchange{});
  return true;
}

template <class Config, class Tiles>
bool try_twin_tiles(Launcher&, const Job<Config>&, const Tiles&, LaunchShape, int, Bool<false>) {
  return false;
}

}  // namespace detail
}  // namespace oddeven
