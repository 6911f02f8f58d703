// Sorting networks over the registers of one thread.
//
// Every comparator leaves the lesser item at the lower index. An `Exchange` performs one:
// `exchange(low, high, turn)`, where `turn` numbers the comparators of a stage (exchange.cuh).
#pragma once

#include "oddeven/platform.cuh"

namespace oddeven {
namespace detail {

/// Batcher's odd-even merge of neighbouring sorted runs of `run` items has one stage for each
/// `distance` = run, run / 2, ... 1. Says whether that stage compares `index` with
/// `index + distance`.
template <class Index>
ODDEVEN_HOST_DEVICE constexpr bool odd_even_compares(Index index, Index run, Index distance) {
  return distance == run ? (index & run) == 0
                         : (index & distance) != 0 && (index & (2 * run - 1)) + distance < 2 * run;
}

/// Merges neighbouring sorted runs of 2^(Level - 1) items.
template <int Level, class Item, int Count, class Exchange>
ODDEVEN_DEVICE void odd_even_merge(Item (&items)[Count], const Exchange& exchange) {
  constexpr int run = 1 << (Level - 1);
  int turn = 0;
#pragma unroll
  for (int bit = Level - 1; bit >= 0; --bit) {
#pragma unroll
    for (int i = 0; i < Count; ++i) {
      if (odd_even_compares(i, run, 1 << bit)) {
        exchange(items[i], items[(i + (1 << bit)) % Count], turn++);
      }
    }
  }
}

template <class Item, int Count, class Exchange>
ODDEVEN_DEVICE void odd_even_sort(Item (&)[Count], int, const Exchange&, Int<0>) {}

/// Sorts each aligned group of 2^min(level, MaxLevel) items.
template <class Item, int Count, class Exchange, int MaxLevel>
ODDEVEN_DEVICE void odd_even_sort(Item (&items)[Count], int level, const Exchange& exchange,
                                  Int<MaxLevel>) {
  odd_even_sort(items, level, exchange, Int<MaxLevel - 1>{});
  if (level >= MaxLevel) {
    odd_even_merge<MaxLevel>(items, exchange);
  }
}

/// One stage that compares each item with the one whose index differs by `flip`, of which `bit`
/// is the highest bit.
template <class Item, int Count, class Exchange>
ODDEVEN_DEVICE void butterfly_stage(Item (&items)[Count], int bit, int flip,
                                    const Exchange& exchange, int& turn) {
#pragma unroll
  for (int i = 0; i < Count; ++i) {
    if ((i >> bit & 1) == 0) {
      exchange(items[i], items[i ^ flip], turn++);
    }
  }
}

/// The stages of a bitonic merge for index bits `End - 1` down to `Begin`. With `Mirror`, the
/// first pairs each item with its mirror image, which merges two ascending runs.
template <int Begin, int End, bool Mirror, class Item, int Count, class Exchange>
ODDEVEN_DEVICE void bitonic_stages(Item (&items)[Count], const Exchange& exchange) {
  int turn = 0;
#pragma unroll
  for (int bit = End - 1; bit >= Begin; --bit) {
    const int flip = Mirror && bit == End - 1 ? (2 << bit) - 1 : 1 << bit;
    butterfly_stage(items, bit, flip, exchange, turn);
  }
}

}  // namespace detail
}  // namespace oddeven
