// One tile's trip from global memory through the network and back.
#pragma once

#include <cstddef>
#include <type_traits>

#include "oddeven/block/network.cuh"
#include "oddeven/block/placement.cuh"
#include "oddeven/block/tile.cuh"
#include "oddeven/platform.cuh"
#include "oddeven/thread/network.cuh"
#include "oddeven/types.hpp"
#include "oddeven/warp/merge.cuh"

namespace oddeven {
namespace detail {

/// The bytes of one value, or 0 for keys alone.
template <class Value>
struct ValueBytes : std::integral_constant<std::size_t, sizeof(Value)> {};
template <>
struct ValueBytes<void> : std::integral_constant<std::size_t, 0> {};

/// Sorts or merges tiles with a team of threads that all make the same calls. A team that merges
/// has 2^LogThreads threads; one that sorts may have a smaller power of two.
///
/// A tile is read in full before any of it is written, so `in` and `out` may be the same.
/// `Config` is defined in device/config.cuh.
template <class Config, int LogThreads>
class TileSorter {
 public:
  using Ordering = typename Config::Ordering;
  using Input = typename Config::Input;
  using Output = typename Config::Output;
  using Tile = detail::Tile<typename Ordering::Item, Config::Tuning::log_thread_items, LogThreads>;

  /// Values pass through the same bytes once the items have left.
  union Storage {
    typename Tile::Storage tile;
    unsigned char values[Tile::slot_count *
                         greater(ValueBytes<typename Config::Value>::value, std::size_t{1})];
  };

  ODDEVEN_DEVICE TileSorter(Storage& storage, const Ordering& ordering)
      : storage_(storage), ordering_(ordering), tile_(storage.tile) {}

  /// Sorts each aligned group of 2^level positions of `range`.
  ODDEVEN_DEVICE void sort_groups(Input in, Output out, Range range, int level) {
    load(in, range);
    // A group that fills the warp may start in any arrangement.
    if (level < log_warp_slots) {
      tile_.template transpose<striped, 0>();
    }
    // The vote tells the compiler that the warp stays converged.
    const bool vacant = __all_sync(all_lanes, first_striped_slot() >= range.count) != 0;
    const int filled_level = greater(ceil_log2(static_cast<unsigned>(range.count)), log_warp_slots);
    network().sort(lesser(level, filled_level), vacant);
    store(in, out, range, range);
  }

  /// Sorts each aligned group of 2^level positions, no more than a thread holds.
  template <class Placement>
  ODDEVEN_DEVICE void sort_in_threads(Input in, Output out, Placement placement, int level) {
    load(in, placement);
    tile_.template transpose<striped, 0>();
    odd_even_sort(tile_.items, level, ordering_.exchange, Int<Tile::log_thread_items>{});
    store(in, out, placement, placement);
  }

  /// Sorts the positions that each group of lanes holds in window 0.
  template <class Placement>
  ODDEVEN_DEVICE void sort_in_lanes(Input in, Output out, Placement placement, LaneGroup group) {
    load(in, placement);
    tile_.template transpose<striped, 0>();
    network().sort_in_lanes(group);
    store(in, out, placement, placement);
  }

  /// Merges the two sorted ranges of `source` into `target`.
  template <class Placement>
  ODDEVEN_DEVICE void merge(Input in, Output out, TwoRanges source, Placement target) {
    // With everything after the front range reversed, the tile rises and then falls.
    const int first = recomputed(team_thread());
    const int mirror = Tile::slot_count - 1 - first;
    Keys keys;
    source.front.for_each<thread_items, Tile::team_threads>(in.keys, first, keys);
    source.for_each_back<thread_items, -Tile::team_threads>(in.keys, mirror, keys);
    prefetch_values(in, source, HasValues{});
#pragma unroll
    for (int i = 0; i < thread_items; ++i) {
      const int step = i * Tile::team_threads;
      const bool rising = step < source.front.count - first;
      tile_.items[i] = keys.item(i, rising ? first + step : source.front.count + mirror - step);
    }
    network().sort_bitonic();
    store(in, out, source, target);
  }

 private:
  using Key = typename Config::Key;
  using Value = typename Config::Value;
  using HasValues = Bool<!std::is_void<Value>::value>;
  using Network = TileNetwork<Tile, decltype(Ordering::exchange), Config::Tuning::shuffle_levels>;

  static constexpr int thread_items = Tile::thread_items;
  static constexpr int log_warp_slots = Tile::log_thread_items + log_warp_threads;
  /// The window in which a warp's accesses to global memory coalesce.
  static constexpr int striped = log_warp_threads;

  /// A thread's keys as they arrive. None is used until all are on their way.
  struct Keys {
    Key at[thread_items];
    bool filled[thread_items];

    ODDEVEN_DEVICE Keys() {
#pragma unroll
      for (int i = 0; i < thread_items; ++i) {
        at[i] = Ordering::padding();
        filled[i] = false;
      }
    }

    ODDEVEN_DEVICE void operator()(int i, const Key& key) {
      at[i] = key;
      filled[i] = true;
    }

    ODDEVEN_DEVICE typename Ordering::Item item(int i, int position) const {
      return Ordering::item(at[i], position, filled[i]);
    }
  };

  ODDEVEN_DEVICE Network network() { return Network(tile_, ordering_.exchange); }

  ODDEVEN_DEVICE static int first_striped_slot() {
    return Tile::template first_slot<striped>(recomputed(team_thread()));
  }

  template <class Placement, class T, class Visit>
  ODDEVEN_DEVICE static void for_each_striped(Placement placement, T* array, Visit&& visit) {
    placement.template for_each<thread_items, warp_threads>(array, first_striped_slot(), visit);
  }

  /// Reads the tile into the striped window.
  template <class Placement>
  ODDEVEN_DEVICE void load(Input in, Placement source) {
    Keys keys;
    for_each_striped(source, in.keys, keys);
    prefetch_values(in, source, HasValues{});
    const int first = first_striped_slot();
#pragma unroll
    for (int i = 0; i < thread_items; ++i) {
      tile_.items[i] = keys.item(i, first + i * warp_threads);
    }
  }

  /// Writes the tile out from window 0, and leaves shared memory ready for the next.
  template <class Source, class Target>
  ODDEVEN_DEVICE void store(Input in, Output out, Source source, Target target) {
    tile_.template transpose<0, striped>();
    for_each_striped(target, out.keys,
                     [&](int i, Key& key) { key = Ordering::key(tile_.items[i]); });
    move_values(in, out, source, target, HasValues{});
    Tile::sync_team();
  }

  template <class Source>
  ODDEVEN_DEVICE static void prefetch_values(Input, Source, Bool<false>) {}

  template <class Source>
  ODDEVEN_DEVICE static void prefetch_values(Input in, Source source, Bool<true>) {
    source.template for_each<1, 0>(in.values, team_thread() * thread_items,
                                   [](int, const Value& value) { prefetch(value); });
  }

  template <class Source, class Target>
  ODDEVEN_DEVICE void move_values(Input, Output, Source, Target, Bool<false>) {}

  /// Permutes the values in shared memory, so that their global accesses coalesce too.
  template <class Source, class Target>
  ODDEVEN_DEVICE void move_values(Input in, Output out, Source source, Target target, Bool<true>) {
    static_assert(alignof(Value) <= alignof(Storage), "values may be aligned to 16 bytes at most");
    Value values[thread_items] = {};
    for_each_striped(source, in.values, [&](int i, const Value& value) { values[i] = value; });
    Value* const staged = reinterpret_cast<Value*>(storage_.values);
    const int first = first_striped_slot();
    Tile::sync_team();
#pragma unroll
    for (int i = 0; i < thread_items; ++i) {
      staged[first + i * warp_threads] = values[i];
    }
    Tile::sync_team();
    // Padding reads too, from any slot, so that these reads need no branches.
    const int last_slot = static_cast<int>(blockDim.x) * thread_items - 1;
#pragma unroll
    for (int i = 0; i < thread_items; ++i) {
      values[i] = staged[Ordering::position(tile_.items[i]) & last_slot];
    }
    for_each_striped(target, out.values, [&](int i, Value& value) { value = values[i]; });
  }

  Storage& storage_;
  const Ordering& ordering_;
  Tile tile_;
};

}  // namespace detail
}  // namespace oddeven
