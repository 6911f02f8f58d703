#include <algorithm>
#include <cstddef>

#include "sort.hpp"

void sort_on_cpu(std::vector<int>& keys) {
  for (std::size_t phase = 0; phase < keys.size(); ++phase) {
    for (std::size_t left = phase % 2; left + 1 < keys.size(); left += 2) {
      const int first = keys[left];
      const int second = keys[left + 1];
      keys[left] = std::min(first, second);
      keys[left + 1] = std::max(first, second);
    }
  }
}
