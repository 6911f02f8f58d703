// A Placement says where the positions of a tile lie in global memory. `at(first, step)` locates
// position `first + step`; `step` is a compile-time constant, kept apart so that it can fold into
// the instruction.
#pragma once

#include <cstddef>

#include "oddeven/platform.cuh"

namespace oddeven {
namespace detail {

/// The element `base + offset` of an array, if the position is `filled`; otherwise padding.
struct Place {
  bool filled;
  std::size_t base;
  int offset;

  template <class T>
  ODDEVEN_DEVICE T& in(T* array) const {
    return (array + base)[offset];
  }
};

/// `count` consecutive elements, then padding.
struct Range {
  std::size_t begin;
  int count;

  ODDEVEN_DEVICE Place at(int first, int step) const {
    return {step < count - first, begin + static_cast<unsigned>(first), step};
  }
};

/// The elements from `begin`, as many as fit `capacity` and lie before `end`.
ODDEVEN_DEVICE Range clipped_range(std::size_t begin, std::size_t end, int capacity) {
  return {begin, static_cast<int>(lesser(end - begin, static_cast<std::size_t>(capacity)))};
}

/// One range, then another, then padding.
struct TwoRanges {
  Range front;
  Range back;

  ODDEVEN_DEVICE Place at(int first, int step) const {
    const std::size_t back_origin = back.begin - static_cast<unsigned>(front.count);
    return {step < front.count + back.count - first,
            step < front.count - first ? front.begin : back_origin, first + step};
  }
};

/// The elements of `range` in rows of `length`, each padded to 2^level positions.
struct PaddedRows {
  Range range;
  int length;
  int level;

  ODDEVEN_DEVICE Place at(int first, int step) const {
    const int position = first + step;
    const int column = position & ((1 << level) - 1);
    const int offset = (position >> level) * length + column;
    return {column < length && offset < range.count, range.begin, offset};
  }
};

/// A range of its own for every 2^LogItems positions, from a table in shared memory.
template <int LogItems>
struct RangePerThread {
  const Range* ranges;

  ODDEVEN_DEVICE Place at(int first, int step) const {
    const Range range = ranges[(first >> LogItems) + (step >> LogItems)];
    const int column = first & ((1 << LogItems) - 1);
    return {column < range.count, range.begin, column};
  }
};

}  // namespace detail
}  // namespace oddeven
