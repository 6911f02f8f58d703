// The textbook odd-even transposition sort, on the CPU. Plain C++: it needs no CUDA header.
#pragma once

#include <cstddef>
#include <utility>

namespace oddeven {

/// Sorts `n` keys by their `operator<`, stably, in O(n^2) comparisons. Phases alternate between
/// the pairs of neighbours that start at an even and at an odd index, until neither moves a key.
template <class Key>
void transposition_sort_serial(Key* keys, std::size_t n) {
  bool moved = true;
  for (std::size_t phases = 0; moved && phases < n; phases += 2) {
    moved = false;
    for (std::size_t parity = 0; parity < 2; ++parity) {
      for (std::size_t i = parity; i + 1 < n; i += 2) {
        if (keys[i + 1] < keys[i]) {
          std::swap(keys[i], keys[i + 1]);
          moved = true;
        }
      }
    }
  }
}

}  // namespace oddeven
