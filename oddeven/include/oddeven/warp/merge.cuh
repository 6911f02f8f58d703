// The stages of a bitonic merge that cross the lanes of a warp, by shuffles.
#pragma once

#include "oddeven/platform.cuh"

namespace oddeven {
namespace detail {

/// The `item` of the lane whose number differs from this one's by `flip`.
template <class Item>
ODDEVEN_DEVICE Item shuffle_xor(const Item& item, int flip) {
  constexpr int kWords = static_cast<int>(sizeof(Item) / sizeof(unsigned));
  struct Words {
    unsigned at[kWords];
  };
  auto words = bit_cast<Words>(item);
#pragma unroll
  for (int i = 0; i < kWords; ++i) {
    words.at[i] = __shfl_xor_sync(kAllLanes, words.at[i], flip);
  }
  return bit_cast<Item>(words);
}

/// Each aligned group of `lanes` lanes holds two sorted runs, `Count` consecutive items to a
/// lane. Leaves every lane with the items that belong to it, as a bitonic sequence.
/// The whole warp calls; groups that are not `active` keep what they have.
template <class Item, int Count, class Exchange>
ODDEVEN_DEVICE void merge_across_lanes(Item (&items)[Count], int lanes, bool active,
                                       const Exchange& exchange) {
  const bool high_run = (lane() & (lanes / 2)) != 0;
#pragma unroll
  for (int i = 0; i < Count / 2; ++i) {
    const Item for_front = shuffle_xor(items[Count - 1 - i], lanes - 1);
    const Item for_back = shuffle_xor(items[i], lanes - 1);
    exchange.keep(items[i], choose(active, for_front, items[i]), high_run);
    exchange.keep(items[Count - 1 - i], choose(active, for_back, items[Count - 1 - i]), high_run);
  }
#pragma unroll 1
  for (int distance = lanes / 4; distance > 0; distance /= 2) {
    const bool high = (lane() & distance) != 0;
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      exchange.keep(items[i], shuffle_xor(items[i], active ? distance : 0), high);
    }
  }
}

}  // namespace detail
}  // namespace oddeven
