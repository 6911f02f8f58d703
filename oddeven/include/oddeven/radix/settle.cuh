// The end of a prefix sort (plan.cuh). Keys that share a prefix now stand together, in their input
// order, and each finds its place in its group by looking at the others.
#pragma once

#include <cstddef>

#include "oddeven/block/placement.cuh"
#include "oddeven/device/job.cuh"
#include "oddeven/device/row_layout.cuh"
#include "oddeven/platform.cuh"
#include "oddeven/radix/ledger.cuh"
#include "oddeven/radix/pass.cuh"

namespace oddeven {
namespace detail {

/// The ranks of a stretch of a row: a tile, and on each side the keys that may share its groups.
template <class Rank>
struct Neighbourhood {
  /// Larger groups stay as they are.
  static constexpr int largest_group = 64;
  static constexpr int block_threads = 256;
  static constexpr int thread_items = 8;
  static constexpr int slot_count = block_threads * thread_items;
  static constexpr int tile_keys = slot_count - 2 * largest_group;

  Rank ranks[slot_count];

  /// Where the key in `slot` belongs, of the `count` that are here. Sets `unsettled` if it is out
  /// of order in a group that is too large.
  ODDEVEN_DEVICE int settled_slot(int slot, int count, int shift, unsigned& unsettled) const {
    const Rank rank = ranks[slot];
    const Rank prefix = ~Rank{0} << shift;
    const auto in_group = [&](int other) { return ((ranks[other] ^ rank) & prefix) == 0; };
    int first = slot;
    int end = slot + 1;
    int settled = slot;
    if (slot >= largest_group && in_group(slot - largest_group)) {
      first -= largest_group;
    }
    for (; end - first <= largest_group && first > 0 && in_group(first - 1); --first) {
      settled -= rank < ranks[first - 1] ? 1 : 0;
    }
    for (; end - first <= largest_group && end < count && in_group(end); ++end) {
      settled += ranks[end] < rank ? 1 : 0;
    }
    if (end - first <= largest_group) {
      return settled;
    }
    if (first < slot && rank < ranks[slot - 1]) {
      unsettled = 1;
    }
    return slot;
  }
};

template <class Config, class Shape>
ODDEVEN_DEVICE void settle_tile(const Job<Config>& job, Sequence row, std::size_t tile, int shift,
                                unsigned& unsettled) {
  using Key = typename Config::Key;
  using Value = typename Shape::Carried;
  using Near = Neighbourhood<typename Config::Ordering::Rank>;
  auto& near = block_storage<Near>();
  const int lead = tile == 0 ? 0 : Near::largest_group;
  const Range range = clipped_range(
      row.begin + tile * Near::tile_keys - static_cast<unsigned>(lead), row.end, Near::slot_count);
  Key keys[Near::thread_items] = {};
  Value values[Near::thread_items] = {};
  range.for_each<Near::thread_items, Near::block_threads>(
      job.spare.keys, team_thread(), [&](int i, const Key& key) { keys[i] = key; });
  if (Shape::has_values) {
    range.for_each<Near::thread_items, Near::block_threads>(
        static_cast<const Value*>(job.spare.values), team_thread(),
        [&](int i, const Value& value) { values[i] = value; });
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < Near::thread_items; ++i) {
    near.ranks[team_thread() + i * Near::block_threads] = job.ordering.rank(keys[i]);
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < Near::thread_items; ++i) {
    const int slot = team_thread() + i * Near::block_threads;
    if (lead <= slot && slot < lesser(lead + Near::tile_keys, range.count)) {
      const std::size_t target = range.begin + static_cast<unsigned>(near.settled_slot(
                                                   slot, range.count, shift, unsettled));
      job.out.keys[target] = keys[i];
      if (Shape::has_values) {
        static_cast<Value*>(job.out.values)[target] = values[i];
      }
    }
  }
}

/// Moves every element from the spare buffer to the output. The `blocks` share the tiles.
template <class Config, class Shape>
__global__ void __launch_bounds__(Neighbourhood<typename Config::Ordering::Rank>::block_threads, 4)
    settle_groups_kernel(Job<Config> job, RowTiles tiles, unsigned blocks, Ledger ledger) {
  await_previous_kernel();
  const RadixPlan plan = plan_of(job, ledger);
  if (plan.prefix_passes() == 0) {
    return;
  }
  unsigned unsettled = 0;
  for (unsigned index = blockIdx.x; index < tiles.blocks(); index += blocks) {
    tiles.visit_tile(index, [&](Sequence row, std::size_t tile) {
      settle_tile<Config, Shape>(job, row, tile, plan.prefix_shift(), unsettled);
    });
  }
  if (__any_sync(all_lanes, unsettled != 0) != 0 && lane() == 0) {
    atomicOr(&ledger.header->survey.unsettled, 1U);
  }
}

}  // namespace detail
}  // namespace oddeven
