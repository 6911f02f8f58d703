// What the kernels of one call share.
#pragma once

#include <cstddef>

#include "oddeven/device/config.cuh"
#include "oddeven/device/launcher.cuh"
#include "oddeven/device/row_layout.cuh"
#include "oddeven/platform.cuh"

namespace oddeven {
namespace detail {

template <class Config>
struct Job {
  using Input = typename Config::Input;
  using Output = typename Config::Output;

  Input in;
  Output out;
  /// Null if there is no workspace.
  Output spare;
  typename Config::Ordering ordering;

  /// Where a sequence of `length` keys is kept while it consists of sorted runs of 2^level.
  /// Each merge pass changes buffers, and the last must arrive in `out`.
  ODDEVEN_DEVICE Output home_of_runs(std::size_t length, int level) const {
    const int passes_left = ceil_log2(length) - level;
    return choose(spare.keys != nullptr && passes_left % 2 == 1, spare, out);
  }

  ODDEVEN_HOST_DEVICE static typename Config::Stored::Input readable(Output buffer) {
    return {buffer.keys, buffer.values};
  }

  /// The job of the kernels that no longer read `in`.
  Job<typename Config::Stored> stored() const { return {readable(out), out, spare, ordering}; }
};

/// The tiles of `layout` that teams of 2^log_threads take, `size` keys at a time. Where blocks
/// share the tiles out among themselves, there are enough to fill the device `waves` times.
template <class Config, class Layout>
typename Layout::Tiles plan_tiles(const Launcher& launcher, const Layout& layout, int log_threads,
                                  std::size_t size, Lengths lengths, int waves = 1) {
  const auto blocks_each = waves * greater(Config::Tuning::resident_threads >> log_threads, 1);
  return layout.tiles(size, lengths,
                      launcher.multiprocessors() * static_cast<unsigned>(blocks_each));
}

}  // namespace detail
}  // namespace oddeven
