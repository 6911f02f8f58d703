// Merging sorted runs stably without a workspace, in O(n log^2 n).
//
// A part of a sequence consists of two sorted runs. One rotation brings the keys that belong in
// its first half there, and each half again consists of two sorted runs. Halving goes on until a
// part fits a merge tile. Nothing records where two runs meet: that is the only place where a key
// comes before its predecessor, and a part with no such place is finished.
#pragma once

#include <cstddef>

#include "oddeven/block/placement.cuh"
#include "oddeven/device/config.cuh"
#include "oddeven/device/job.cuh"
#include "oddeven/device/launcher.cuh"
#include "oddeven/device/merge_passes.cuh"
#include "oddeven/device/row_layout.cuh"
#include "oddeven/device/segment_layout.cuh"
#include "oddeven/platform.cuh"
#include "oddeven/warp/split.cuh"

namespace oddeven {
namespace detail {

/// Where the second run of `part` begins, or `part.end` if the part is sorted. The search goes
/// from sparse probes to dense ones, and narrows wherever two probes are out of order. The whole
/// block calls.
template <class Key, class Ordering>
ODDEVEN_DEVICE std::size_t find_descent(const Key* keys, Sequence part, const Ordering& ordering,
                                        std::size_t& shared) {
  std::size_t low = part.begin;
  std::size_t high = part.end - 1;
  std::size_t descent = part.end;
  for (std::size_t stride = part.length(); stride > 1;) {
    stride = divide_up(stride, blockDim.x);
    if (team_thread() == 0) {
      shared = part.end;
    }
    __syncthreads();
    for (std::size_t probe = low + threadIdx.x * stride; probe < high;
         probe += blockDim.x * stride) {
      if (ordering.before(keys[lesser(probe + stride, high)], keys[probe])) {
        shared = probe;
      }
    }
    __syncthreads();
    if (shared != part.end) {
      low = shared;
      high = lesser(low + stride, high);
      descent = high;
    }
    __syncthreads();
  }
  return descent;
}

/// Reverses [begin, end) of `array`, with several loads of each thread in flight.
template <class T>
ODDEVEN_DEVICE void reverse(T* array, std::size_t begin, std::size_t end) {
  constexpr int batch = sizeof(T) <= 4 ? 8 : sizeof(T) <= 8 ? 4 : 1;
  const std::size_t swaps = (end - begin) / 2;
  for (std::size_t first = threadIdx.x; first < swaps; first += std::size_t{blockDim.x} * batch) {
    T* const front = array + begin + first;
    T* const back = array + (end - 1 - first);
    T fronts[batch] = {};
    T backs[batch] = {};
#pragma unroll
    for (unsigned i = 0; i < batch; ++i) {
      const unsigned step = i * blockDim.x;
      if (step < swaps - first) {
        fronts[i] = front[step];
        backs[i] = *(back - step);
      }
    }
#pragma unroll
    for (unsigned i = 0; i < batch; ++i) {
      const unsigned step = i * blockDim.x;
      if (step < swaps - first) {
        front[step] = backs[i];
        *(back - step) = fronts[i];
      }
    }
  }
}

ODDEVEN_DEVICE void reverse(void* /*no_values*/, std::size_t /*begin*/, std::size_t /*end*/) {}

/// The steps of a stable merge. Each is the work of one whole block on the part of 2^level keys
/// that begins `offset` into `sequence`.
template <class Config>
struct StableMerge {
  using Team = Merger<Config>;
  static constexpr int tile_level = Team::Sorter::Tile::log_slot_count;

  ODDEVEN_DEVICE static Sequence part_of(Sequence sequence, std::size_t offset, int level) {
    const std::size_t begin = sequence.begin + offset;
    return {begin, lesser(begin + (std::size_t{1} << level), sequence.end)};
  }

  ODDEVEN_DEVICE static void halve(const Job<Config>& job, Sequence part, int level,
                                   std::size_t& shared) {
    const std::size_t half = std::size_t{1} << (level - 1);
    if (part.length() <= half) {
      return;
    }
    const std::size_t middle = find_descent(job.out.keys, part, job.ordering, shared);
    if (middle == part.end) {
      return;
    }
    if (team_thread() < warp_threads) {
      const std::size_t split = find_split<warp_threads>(
          job.out.keys, {part.begin, middle, part.end}, half, job.ordering);
      if (lane() == 0) {
        shared = split;
      }
    }
    __syncthreads();
    const std::size_t begin = part.begin + shared;
    const std::size_t end = middle + (half - shared);
    // Reversing each side and then the whole exchanges the sides.
#pragma unroll 1
    for (int turn = 0; turn < 3; ++turn) {
      const std::size_t from = turn == 1 ? middle : begin;
      const std::size_t to = turn == 0 ? middle : end;
      reverse(job.out.keys, from, to);
      reverse(job.out.values, from, to);
      __syncthreads();
    }
  }

  /// Finishes a part that fits a merge tile.
  ODDEVEN_DEVICE static void finish(const Job<Config>& job, Sequence part) {
    auto& storage = team_storage<typename Team::Storage>();
    const std::size_t middle = find_descent(job.out.keys, part, job.ordering, storage.splits[0]);
    if (middle != part.end) {
      const TwoRanges runs{clipped_range(part.begin, middle, Team::slot_count),
                           clipped_range(middle, part.end, Team::slot_count)};
      typename Team::Sorter(storage.sorter, job.ordering)
          .merge(job.readable(job.out), job.out, runs,
                 clipped_range(part.begin, part.end, Team::slot_count));
    }
  }
};

template <class Config>
__global__ void __launch_bounds__(Config::Tuning::resident_threads)
    halve_parts_kernel(Job<Config> job, RowTiles parts, int level) {
  using Merge = StableMerge<Config>;
  await_previous_kernel();
  parts.for_each([&](Sequence row, std::size_t part) {
    Merge::halve(job, Merge::part_of(row, part << level, level), level,
                 team_storage<std::size_t>());
  });
}

template <class Config>
__global__ void __launch_bounds__(Merger<Config>::team_threads,
                                  (ResidentBlocks<Config, Merger<Config>::team_threads>::value))
    finish_parts_kernel(Job<Config> job, RowTiles parts) {
  using Merge = StableMerge<Config>;
  await_previous_kernel();
  parts.for_each([&](Sequence row, std::size_t part) {
    Merge::finish(job, Merge::part_of(row, part << Merge::tile_level, Merge::tile_level));
  });
}

/// Every step, one block to a segment: the host does not know how many steps there are.
template <class Config, class Tiles>
__global__ void __launch_bounds__(Merger<Config>::team_threads)
    merge_segments_stably_kernel(Job<Config> job, Tiles tiles, int run_level) {
  using Merge = StableMerge<Config>;
  std::size_t& shared = team_storage<typename Merger<Config>::Storage>().splits[1];
  await_previous_kernel();
  tiles.for_each([&](Sequence segment, std::size_t tile) {
    for (int top = run_level + 1; tile == 0 && top <= ceil_log2(segment.length()); ++top) {
      for (int level = top; level >= Merge::tile_level; --level) {
        for (std::size_t part = 0; part << level < segment.length(); ++part) {
          const Sequence keys = Merge::part_of(segment, part << level, level);
          if (level > Merge::tile_level) {
            Merge::halve(job, keys, level, shared);
          } else {
            Merge::finish(job, keys);
          }
        }
      }
    }
  });
}

/// Finishes the rows, which consist of sorted runs of 2^run_level in `job.out`.
template <class Config>
void merge_in_place(Launcher& launcher, const Job<Config>& job, const RowLayout& layout,
                    int run_level, Bool<true> /*stable*/) {
  using Team = Merger<Config>;
  const int most_threads = launcher.most_threads(halve_parts_kernel<Config>);
  for (int top = run_level + 1; top <= ceil_log2(layout.length); ++top) {
    for (int level = top; level > StableMerge<Config>::tile_level; --level) {
      const RowTiles parts = layout.tiles(std::size_t{1} << level, Lengths{0}, 0);
      const bool few = parts.blocks() <= 2 * launcher.multiprocessors();
      const int threads = few ? most_threads : Team::team_threads;
      launcher.launch(halve_parts_kernel<Config>, {parts.blocks(), threads, 1, sizeof(std::size_t)},
                      job, parts, level);
    }
    const RowTiles tiles = layout.tiles(Team::slot_count, Lengths{0}, 0);
    launcher.launch(finish_parts_kernel<Config>, Team::shape(tiles.blocks()), job, tiles);
  }
}

/// The same for the segments that are longer than one run.
template <class Config, class Offset>
void merge_in_place(Launcher& launcher, const Job<Config>& job, const SegmentLayout<Offset>& layout,
                    int run_level, Bool<true> /*stable*/) {
  const std::size_t run = std::size_t{1} << run_level;
  const auto tiles =
      plan_tiles<Config>(launcher, layout, Merger<Config>::log_team_threads, run, {run});
  launcher.launch(merge_segments_stably_kernel<Config, SegmentTiles<Offset>>,
                  Merger<Config>::shape(tiles.blocks()), job, tiles, run_level);
}

}  // namespace detail
}  // namespace oddeven
