// Chooses the kernels for a call.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <type_traits>

#include "oddeven/device/arguments.cuh"
#include "oddeven/device/config.cuh"
#include "oddeven/device/job.cuh"
#include "oddeven/device/launcher.cuh"
#include "oddeven/device/merge_in_place.cuh"
#include "oddeven/device/merge_passes.cuh"
#include "oddeven/device/merge_stably.cuh"
#include "oddeven/device/row_layout.cuh"
#include "oddeven/device/segment_layout.cuh"
#include "oddeven/device/short_rows.cuh"
#include "oddeven/device/short_segments.cuh"
#include "oddeven/device/sort_tiles.cuh"
#include "oddeven/device/workspace.cuh"
#include "oddeven/radix/sort.cuh"
#include "oddeven/tuning.cuh"
#include "oddeven/types.hpp"

namespace oddeven {
namespace detail {

/// `rows * length`, or a number above most_elements if that is too many.
inline std::size_t count_elements(std::size_t rows, std::size_t length) {
  return length != 0 && rows > most_elements / length ? most_elements + 1 : rows * length;
}

/// One call of the public interface, whose arguments these are. An `Indexed` call takes
/// IndexedKeys, and needs its workspace and an output apart from its input.
template <class Data, class Order, bool Indexed = false>
class Dispatch {
 public:
  using Input = std::conditional_t<Indexed, IndexedKeys<typename DataTraits<Data>::Key>,
                                   typename DataTraits<Data>::Input>;

  Dispatch(Input in, Data out, Workspace workspace, cudaStream_t stream, Order order)
      : job_{as_pairs(in), as_pairs(out), {}, Ordering(OrderTraits<Order>::unwrap(order))},
        workspace_(workspace),
        stream_(stream) {}

  cudaError_t sort_rows(std::size_t rows, std::size_t length) {
    const std::size_t elements = count_elements(rows, length);
    if (!prepare(elements, length, Extent(nullptr, 0, 1))) {
      return cudaErrorInvalidValue;
    }
    if (elements == 0) {
      return cudaSuccess;
    }
    Launcher launcher(stream_);
    const RowLayout layout{rows, length};
    if (length <= WarpTeams<Config>::slot_count / 2) {
      sort_short_rows(launcher, wrapping_indices(job_, length), layout);
    } else if (!try_radix_sort(launcher, job_, layout, scratch_.ledger)) {
      const int log_threads = team_for_rows(launcher, layout);
      sort_tiles(launcher, job_, layout, Lengths{0}, log_threads, log_threads + log_thread_items);
      merge(launcher, layout, log_threads + log_thread_items);
    }
    return launcher.status();
  }

  template <class Offset>
  cudaError_t sort_segments(std::size_t elements, const Offset* offsets, std::size_t count) {
    static_assert(std::is_integral<Offset>::value, "offsets must be integers");
    if (count > most_elements ||
        !prepare(elements, elements, extent_of(offsets, count == 0 ? 0 : count + 1))) {
      return cudaErrorInvalidValue;
    }
    if (elements == 0 || count == 0) {
      return cudaSuccess;
    }
    Launcher launcher(stream_);
    const SegmentLayout<Offset> layout{{offsets, count, elements}, scratch_.longest_segment};
    if (scratch_.longest_segment != nullptr) {
      launcher.zero(scratch_.longest_segment, sizeof(*scratch_.longest_segment));
    }
    sort_short_segments(launcher, job_, layout.segments, scratch_.longest_segment);
    // Each team takes the segments that fill more than half of its tile.
    const int largest = allowed_team<Config, SegmentLayout<Offset>>(launcher, log_max_threads);
    for (int team = log_warp_threads + 1; team <= largest && tile_of(team - 1) < elements; ++team) {
      const Lengths lengths{tile_of(team - 1), team == largest ? elements : tile_of(team)};
      sort_tiles(launcher, job_, layout, lengths, team, team + log_thread_items);
    }
    merge(launcher, layout, largest + log_thread_items);
    return launcher.status();
  }

 private:
  using Key = typename DataTraits<Data>::Key;
  using Value = typename DataTraits<Data>::Value;
  using Config = detail::Config<Key, Value, typename OrderTraits<Order>::Order, Indexed>;
  using Ordering = typename Config::Ordering;

  static constexpr int log_thread_items = Config::Tuning::log_thread_items;
  static constexpr int log_max_threads = Config::Tuning::log_max_threads;
  static constexpr int log_merge_threads = Config::Tuning::log_merge_threads;
  static_assert(Merger<typename Config::Stored>::log_team_threads <=
                    largest_team<typename Config::Stored>(portable_shared_bytes),
                "a merge tile must fit every device");

  static std::size_t tile_of(int log_threads) {
    return std::size_t{1} << (log_threads + log_thread_items);
  }

  /// Checks the arguments, and divides the workspace if they are valid.
  bool prepare(std::size_t elements, std::size_t longest, Extent offsets) {
    const WorkspacePlan<Key, Value> plan(elements, longest);
    const Extent workspace(workspace_.data, workspace_.bytes, 1);
    const bool lacks_room = (Indexed || workspace_.bytes != 0) && workspace_.bytes < plan.bytes();
    if (elements > most_elements || lacks_room ||
        (Indexed && elements != 0 && job_.in.keys == job_.out.keys) ||
        !are_valid(job_.in, job_.out, elements, offsets, workspace)) {
      return false;
    }
    scratch_ = plan.divide(workspace_);
    job_.spare = scratch_.spare;
    return true;
  }

  /// The largest tile saves the most merge passes. Where it would leave multiprocessors idle,
  /// smaller ones finish sooner.
  int team_for_rows(Launcher& launcher, const RowLayout& layout) const {
    int team = lesser(ceil_log2(layout.length) - log_thread_items, log_max_threads);
    while (job_.spare.keys != nullptr && team > log_merge_threads &&
           layout.rows * divide_up(layout.length, tile_of(team - 1)) <=
               launcher.multiprocessors()) {
      --team;
    }
    return allowed_team<Config, RowLayout>(launcher, team);
  }

  /// Finishes the sequences that are longer than their sorted runs of 2^level.
  template <class Layout>
  void merge(Launcher& launcher, const Layout& layout, int level) const {
    if (ceil_log2(layout.longest()) <= level) {
      return;
    }
    if (job_.spare.keys != nullptr) {
      merge_passes(launcher, job_.stored(), layout, level, scratch_.splits);
    } else {
      merge_without_workspace(launcher, layout, level, Bool<Indexed>{});
    }
  }

  template <class Layout>
  void merge_without_workspace(Launcher& launcher, const Layout& layout, int level,
                               Bool<false> /*indexed*/) const {
    merge_in_place(launcher, job_, layout, level,
                   Bool<(OrderTraits<Order>::is_stable && Config::ties_show)>{});
  }

  template <class Layout>
  void merge_without_workspace(Launcher&, const Layout&, int, Bool<true> /*indexed*/) const {}

  Job<Config> job_;
  Workspace workspace_;
  cudaStream_t stream_;
  Scratch<Key, Value> scratch_{};
};

}  // namespace detail
}  // namespace oddeven
