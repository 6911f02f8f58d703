// Merging sorted runs without a workspace. A sorting network stays one when each wire carries a
// sorted chunk, and each comparator merges two chunks and deals out the lower and the upper half.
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
#include "oddeven/thread/network.cuh"

namespace oddeven {
namespace detail {

/// The rounds of a network over `chunks` wires, which are already sorted in runs of `run`.
/// Batcher's odd-even merges take O(log^2 chunks) rounds. They merge chunks that are not
/// neighbours, so they are not stable.
class ChunkNetwork {
 public:
  ODDEVEN_HOST_DEVICE ChunkNetwork(std::size_t chunks, std::size_t run)
      : chunks_(chunks), run_(run), distance_(run) {}

  ODDEVEN_HOST_DEVICE bool done() const { return run_ >= chunks_; }

  ODDEVEN_HOST_DEVICE void next_round() {
    if (distance_ > 1) {
      distance_ /= 2;
    } else {
      run_ *= 2;
      distance_ = run_;
    }
  }

  /// Whether this round compares `chunk` with `chunk + distance()`.
  ODDEVEN_HOST_DEVICE bool compares(std::size_t chunk) const {
    return chunk + distance_ < chunks_ && odd_even_compares(chunk, run_, distance_);
  }

  ODDEVEN_HOST_DEVICE std::size_t distance() const { return distance_; }

 private:
  std::size_t chunks_;
  std::size_t run_;
  std::size_t distance_;
};

/// Two chunks make a merge tile.
template <class Config>
struct Chunks {
  static constexpr int chunk_size = Merger<Config>::slot_count / 2;

  ODDEVEN_HOST_DEVICE static ChunkNetwork network(std::size_t length, int level) {
    return {divide_up(length, chunk_size), (std::size_t{1} << level) / chunk_size};
  }

  /// Runs the comparator of this round that starts at `chunk`, if there is one.
  ODDEVEN_DEVICE static void compare(const Job<Config>& job, Sequence sequence,
                                     const ChunkNetwork& round, std::size_t chunk) {
    if (!round.compares(chunk)) {
      return;
    }
    using Sorter = typename Merger<Config>::Sorter;
    const std::size_t low = sequence.begin + chunk * chunk_size;
    const TwoRanges both{
        {low, chunk_size},
        clipped_range(low + round.distance() * chunk_size, sequence.end, chunk_size)};
    Sorter(team_storage<typename Sorter::Storage>(), job.ordering)
        .merge(job.readable(job.out), job.out, both, both);
  }
};

/// One round, across the grid.
template <class Config>
__global__ void __launch_bounds__(Merger<Config>::team_threads,
                                  (ResidentBlocks<Config, Merger<Config>::team_threads>::value))
    merge_chunks_kernel(Job<Config> job, RowTiles chunks, ChunkNetwork round) {
  await_previous_kernel();
  chunks.for_each(
      [&](Sequence row, std::size_t chunk) { Chunks<Config>::compare(job, row, round, chunk); });
}

/// Every round, one block to a segment: the host does not know how many rounds there are.
template <class Config, class Tiles>
__global__ void __launch_bounds__(Merger<Config>::team_threads)
    merge_segments_kernel(Job<Config> job, Tiles tiles, int level) {
  await_previous_kernel();
  tiles.for_each([&](Sequence segment, std::size_t tile) {
    if (tile != 0) {
      return;
    }
    auto round = Chunks<Config>::network(segment.length(), level);
    for (; !round.done(); round.next_round()) {
      for (std::size_t chunk = 0; chunk * Chunks<Config>::chunk_size < segment.length(); ++chunk) {
        Chunks<Config>::compare(job, segment, round, chunk);
      }
    }
  });
}

/// Finishes the rows, which consist of sorted runs of 2^level in `job.out`.
template <class Config>
void merge_in_place(Launcher& launcher, const Job<Config>& job, const RowLayout& layout, int level,
                    Bool<false> /*stable*/) {
  const RowTiles chunks = layout.tiles(Chunks<Config>::chunk_size, Lengths{0}, 0);
  auto round = Chunks<Config>::network(layout.length, level);
  for (; !round.done() && launcher.ok(); round.next_round()) {
    launcher.launch(merge_chunks_kernel<Config>, Merger<Config>::shape(chunks.blocks()), job,
                    chunks, round);
  }
}

/// The same for the segments that are longer than one run.
template <class Config, class Offset>
void merge_in_place(Launcher& launcher, const Job<Config>& job, const SegmentLayout<Offset>& layout,
                    int level, Bool<false> /*stable*/) {
  const std::size_t run = std::size_t{1} << level;
  const auto tiles =
      plan_tiles<Config>(launcher, layout, Merger<Config>::log_team_threads, run, {run});
  launcher.launch(merge_segments_kernel<Config, SegmentTiles<Offset>>,
                  Merger<Config>::shape(tiles.blocks()), job, tiles, level);
}

}  // namespace detail
}  // namespace oddeven
