#include "observe/analysis/launch_faults.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "util/lists.hpp"

namespace cuready {
namespace {

constexpr std::string_view axis_names = "xyz";
constexpr std::string_view bad_configuration = "invalid-launch-configuration";
constexpr std::string_view too_much_shared = "launch-shared-memory-exceeded";

bool exceeds_known(std::uint64_t value, std::uint64_t limit) {
  return limit != 0 && value > limit;
}

LaunchFault over_limit(std::string_view cause, std::uint64_t value, std::string_view what,
                       std::uint64_t limit) {
  return {std::string(cause), value,
          fmt::format("{}, and the limit is {}", what, with_commas(limit))};
}

/// Saturates, since three 32-bit sizes can overflow their product.
std::uint64_t threads_in(const Extent& block) {
  const std::uint64_t plane = block[0] * block[1];
  return plane > UINT64_MAX / std::max<std::uint64_t>(block[2], 1) ? UINT64_MAX : plane * block[2];
}

std::optional<LaunchFault> size_fault(const LaunchShape& shape, const LaunchLimits& limits) {
  if (has(shape.grid, 0U)) {
    return LaunchFault{std::string(bad_configuration), 0, "blocks, and a grid needs at least 1"};
  }
  if (has(shape.block, 0U)) {
    return LaunchFault{std::string(bad_configuration), 0, "threads, and a block needs at least 1"};
  }
  if (exceeds_known(threads_in(shape.block), limits.threads)) {
    return over_limit(bad_configuration, threads_in(shape.block), "threads a block",
                      limits.threads);
  }
  for (std::size_t axis = 0; axis < axis_names.size(); ++axis) {
    if (exceeds_known(shape.block.at(axis), limits.block.at(axis))) {
      return over_limit(bad_configuration, shape.block.at(axis),
                        fmt::format("threads in a block's {}", axis_names[axis]),
                        limits.block.at(axis));
    }
    if (exceeds_known(shape.grid.at(axis), limits.grid.at(axis))) {
      return over_limit(bad_configuration, shape.grid.at(axis),
                        fmt::format("blocks in the grid's {}", axis_names[axis]),
                        limits.grid.at(axis));
    }
  }
  return std::nullopt;
}

std::optional<LaunchFault> thread_fault(std::uint64_t threads, const LaunchLimits& limits) {
  if (!exceeds_known(threads, limits.kernel_threads)) {
    return std::nullopt;
  }
  // A warp of 32 threads is given registers in eights for each thread, and warps come in fours.
  const std::uint64_t granted = (limits.kernel_registers + 7) / 8 * 8;
  const bool is_short_of_registers =
      exceeds_known((threads + 127) / 128 * 128 * granted, limits.registers);
  if (is_short_of_registers) {
    return LaunchFault{
        "too-many-launch-resources", threads,
        fmt::format("threads of {} registers each, and a block's {} registers allow {} threads",
                    limits.kernel_registers, with_commas(limits.registers),
                    with_commas(limits.kernel_threads))};
  }
  return LaunchFault{"launch-bounds-exceeded", threads,
                     fmt::format("threads a block, and its __launch_bounds__ allow {}",
                                 with_commas(limits.kernel_threads))};
}

std::optional<LaunchFault> shared_memory_fault(std::uint64_t bytes, const LaunchLimits& limits) {
  const std::uint64_t fixed = limits.kernel_static_shared_bytes;
  const std::uint64_t most = std::max(limits.shared_bytes, limits.shared_bytes_on_request);
  const std::string what =
      fixed == 0
          ? "bytes of shared memory a block"
          : fmt::format("bytes of shared memory a block beside {} static", with_commas(fixed));
  if (exceeds_known(bytes, most) || exceeds_known(bytes + fixed, most)) {
    return over_limit(too_much_shared, bytes, what, most);
  }
  // The kernel may have been allowed more than the default, so only its own limit can tell.
  if (limits.kernel_threads == 0 || bytes <= limits.kernel_dynamic_shared_bytes) {
    return std::nullopt;
  }
  LaunchFault fault =
      over_limit(too_much_shared, bytes, what, fixed + limits.kernel_dynamic_shared_bytes);
  fault.words += fmt::format(" until the program raises it, to at most {}", with_commas(most));
  return fault;
}

}  // namespace

std::optional<LaunchFault> find_launch_fault(const LaunchShape& shape, const LaunchLimits& limits) {
  if (shape == LaunchShape{}) {
    return std::nullopt;
  }
  if (auto fault = size_fault(shape, limits)) {
    return fault;
  }
  if (auto fault = thread_fault(threads_in(shape.block), limits)) {
    return fault;
  }
  return shared_memory_fault(shape.dynamic_shared_bytes, limits);
}

}  // namespace cuready
