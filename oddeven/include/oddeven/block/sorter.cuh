// One tile's trip from global memory through the network and back.
#pragma once

#include <cstddef>
#include <type_traits>

#include "oddeven/block/network.cuh"
#include "oddeven/block/placement.cuh"
#include "oddeven/block/tile.cuh"
#include "oddeven/platform.cuh"
#include "oddeven/types.hpp"

namespace oddeven {
namespace detail {

/// The bytes of one value, or 0 for keys alone.
template <class Value>
struct ValueBytes : std::integral_constant<std::size_t, sizeof(Value)> {};
template <>
struct ValueBytes<void> : std::integral_constant<std::size_t, 0> {};

/// Sorts or merges tiles with a team of 2^LogThreads threads, which all make the same calls.
/// A tile is read in full before any of it is written, so `in` and `out` may be the same.
/// `Config` is described in device/config.cuh.
template <class Config, int LogThreads>
class TileSorter {
 public:
  using Ordering = typename Config::Ordering;
  using Input = typename Config::Input;
  using Output = typename Config::Output;
  using Tile = detail::Tile<typename Ordering::Item, Config::Tuning::kLogItems, LogThreads>;

  /// Values pass through the same bytes once the items have left.
  union Storage {
    typename Tile::Storage tile;
    unsigned char values[Tile::kSlots * ValueBytes<typename Config::Value>::value + 1];
  };

  ODDEVEN_DEVICE TileSorter(Storage& storage, const Ordering& ordering)
      : storage_(storage), ordering_(ordering), tile_(storage.tile) {}

  /// Sorts `range` as one sequence.
  ODDEVEN_DEVICE void sort(Input in, Output out, Range range) {
    load_keys(in, range);
    // The vote tells the compiler that the warp stays converged.
    const bool vacant = __all_sync(kAllLanes, first_striped_slot() >= range.count) != 0;
    network().sort(Tile::kLogSlots, vacant);
    store(in, out, range, range);
  }

  /// Sorts each aligned group of 2^level positions.
  template <class Placement>
  ODDEVEN_DEVICE void sort_groups(Input in, Output out, Placement placement, int level) {
    load_keys(in, placement);
    // A group that fills the warp may start in any arrangement.
    if (level < kLogWarpSlots) {
      tile_.template transpose<kStriped, 0>();
    }
    network().sort(level);
    store(in, out, placement, placement);
  }

  /// The same in one warp, with a `level` for each aligned group of lanes.
  template <class Placement>
  ODDEVEN_DEVICE void sort_mixed_groups(Input in, Output out, Placement placement, int level) {
    load_keys(in, placement);
    tile_.template transpose<kStriped, 0>();
    network().sort_mixed(level);
    store(in, out, placement, placement);
  }

  /// Merges the two sorted ranges of `source` into `target`.
  template <class Placement>
  ODDEVEN_DEVICE void merge(Input in, Output out, TwoRanges source, Placement target) {
    // With everything after the front range reversed, the tile rises and then falls.
    const int rising = source.front.count;
#pragma unroll
    for (int i = 0; i < Tile::kItems; ++i) {
      const int slot = team_thread() + i * Tile::kThreads;
      const int position = slot < rising ? slot : Tile::kSlots - 1 + rising - slot;
      tile_.items[i] = fetch(in, source.at(position, 0), position);
    }
    network().sort_bitonic();
    store(in, out, source, target);
  }

 private:
  using Item = typename Ordering::Item;
  using Value = typename Config::Value;
  using Network = TileNetwork<Tile, decltype(Ordering::exchange), Config::Tuning::kShuffleLevels>;

  /// The window in which a warp's accesses to global memory coalesce.
  static constexpr int kStriped = kLogWarpThreads;
  static constexpr int kLogWarpSlots = Tile::kLogItems + kLogWarpThreads;
  static constexpr int kWarpSlots = 1 << kLogWarpSlots;

  ODDEVEN_DEVICE Network network() { return Network(tile_, ordering_.exchange); }

  ODDEVEN_DEVICE static int first_striped_slot() {
    return Tile::template first_slot<kStriped>(recomputed(team_thread()));
  }

  ODDEVEN_DEVICE static Item fetch(Input in, Place place, int position) {
    return place.filled ? Ordering::item(place.in(in.keys), position) : Ordering::padding();
  }

  template <class Placement>
  ODDEVEN_DEVICE void load_keys(Input in, Placement source) {
    const int first = first_striped_slot();
#pragma unroll
    for (int i = 0; i < Tile::kItems; ++i) {
      const int step = i * kWarpThreads;
      tile_.items[i] = fetch(in, source.at(first, step), first + step);
    }
  }

  /// Writes the tile out from window 0, and leaves shared memory ready for the next.
  template <class Source, class Target>
  ODDEVEN_DEVICE void store(Input in, Output out, Source source, Target target) {
    tile_.template transpose<0, kStriped>();
    const int first = first_striped_slot();
#pragma unroll
    for (int i = 0; i < Tile::kItems; ++i) {
      const Place place = target.at(first, i * kWarpThreads);
      if (place.filled) {
        place.in(out.keys) = Ordering::key(tile_.items[i]);
      }
    }
    Tile::sync_team();
    move_values(in, out, source, target, Bool<!std::is_void<Value>::value>{});
  }

  template <class Source, class Target>
  ODDEVEN_DEVICE void move_values(Input, Output, Source, Target, Bool<false>) {}

  /// Permutes the values in shared memory, so that their global accesses coalesce too.
  template <class Source, class Target>
  ODDEVEN_DEVICE void move_values(Input in, Output out, Source source, Target target, Bool<true>) {
    Value* const staged = reinterpret_cast<Value*>(storage_.values);
    const int first = first_striped_slot();
    Value values[Tile::kItems];
#pragma unroll
    for (int i = 0; i < Tile::kItems; ++i) {
      const Place place = source.at(first, i * kWarpThreads);
      values[i] = place.filled ? place.in(in.values) : Value{};
    }
#pragma unroll
    for (int i = 0; i < Tile::kItems; ++i) {
      staged[first + i * kWarpThreads] = values[i];
    }
    Tile::sync_team();
#pragma unroll
    for (int i = 0; i < Tile::kItems; ++i) {
      const Place place = target.at(first, i * kWarpThreads);
      if (place.filled) {
        place.in(out.values) = staged[Ordering::position(tile_.items[i])];
      }
    }
    Tile::sync_team();
  }

  Storage& storage_;
  const Ordering& ordering_;
  Tile tile_;
};

}  // namespace detail
}  // namespace oddeven
