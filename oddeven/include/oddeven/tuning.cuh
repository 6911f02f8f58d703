// Every number that affects speed and not results. They were measured on an H100, and are safe
// from sm_53 up: a tile too large for a device's shared memory is passed over at run time.
#pragma once

#include <cstddef>

#include "oddeven/platform.cuh"

namespace oddeven {
namespace detail {

/// How the instructions of a compare-exchange are spread over the pipes of the architecture that
/// is being compiled. Comparisons and selections issue at half rate, so it pays to find the
/// greater item as `a + b - lesser` on a pipe that would otherwise idle.
struct PipeTuning {
  /// Of every `kPeriod` comparators, this many use the sum.
  static constexpr int kPeriod = 6;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
  // Before Volta, an integer multiply-add takes three instructions.
  static constexpr int kNarrowSums = 0;
  static constexpr int kWideSums = 0;
#else
  static constexpr int kNarrowSums = 3;
  static constexpr int kWideSums = 6;
#endif
  static constexpr int kDoubleSums = 3;

  /// Whether double precision runs at half the rate of single, as on data-centre GPUs.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ == 700 || __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900
  static constexpr bool kFastDoubles = true;
#else
  static constexpr bool kFastDoubles = false;
#endif
};

/// The shapes of tiles whose slots take `SlotBytes`. `CustomOrder` is true for a caller's
/// comparator, which needs registers of its own.
template <std::size_t SlotBytes, bool CustomOrder>
struct Tuning {
  static_assert(SlotBytes <= 128, "sort indices to keys or values of more than about 100 bytes");

  /// Items in the registers of each thread.
  static constexpr int kLogItems = SlotBytes <= 4    ? 5
                                   : SlotBytes <= 16 ? 4
                                   : SlotBytes <= 32 ? 3
                                   : SlotBytes <= 64 ? 2
                                                     : 1;

  /// Merges across up to 2^this lanes use shuffles; wider ones transpose through shared memory.
  static constexpr int kShuffleLevels = 2;

  /// Threads that should fit a multiprocessor, which caps the registers of each.
  static constexpr int kResidentThreads = SlotBytes <= 8 && !CustomOrder ? 1024 : 512;

  /// Warps in a block of the kernels whose warps work alone.
  static constexpr int kWarpsPerBlock = 2;

  /// The largest team that sorts a tile, and the team that merges one.
  static constexpr int kLogMaxThreads = SlotBytes == 8 && !CustomOrder ? 10 : 9;
  static constexpr int kLogMergeThreads = 7;

  /// From this many tiles for each multiprocessor, a merge pass finds its splits in a kernel of
  /// their own, with `kSplitLanes` lanes to a search.
  static constexpr int kStoredSplitTiles = 8;
  static constexpr int kSplitLanes = 4;

  /// Segment kernels aim at this many rounds of resident blocks, so that uneven work evens out.
  static constexpr int kSegmentWaves = 4;
};

}  // namespace detail
}  // namespace oddeven
