// The textbook odd-even transposition sort, on the GPU. It is the baseline that the sorts of
// oddeven.cuh are measured against, not a sort to use.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "oddeven/device/launcher.cuh"
#include "oddeven/platform.cuh"
#include "oddeven/transposition_serial.hpp"

namespace oddeven {
namespace detail {

/// One phase: each thread orders one pair of neighbours.
template <class Key>
__global__ void transposition_phase_kernel(Key* keys, std::size_t n, std::size_t parity) {
  const std::size_t i = 2 * (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) + parity;
  if (i + 1 < n && keys[i + 1] < keys[i]) {
    const Key displaced = keys[i];
    keys[i] = keys[i + 1];
    keys[i + 1] = displaced;
  }
}

}  // namespace detail

/// Sorts `n` keys in device memory by their `operator<`, stably and in place. It enqueues `n`
/// kernels, one for each phase, since only the end of a kernel synchronises a whole grid.
/// Returns cudaErrorInvalidValue for null keys or more than a grid can cover, and otherwise the
/// first error of a launch.
template <class Key>
cudaError_t transposition_sort(Key* keys, std::size_t n, cudaStream_t stream = nullptr) {
  constexpr int block_threads = 256;
  if (n < 2 || keys == nullptr) {
    return keys == nullptr && n != 0 ? cudaErrorInvalidValue : cudaSuccess;
  }
  const detail::LaunchShape shape{detail::divide_up(n / 2, block_threads), block_threads, 1, 0};
  detail::Launcher launcher(stream, detail::Overlap::never);
  for (std::size_t phase = 0; phase < n && launcher.ok(); ++phase) {
    launcher.launch(detail::transposition_phase_kernel<Key>, shape, keys, n, phase % 2);
  }
  return launcher.status();
}

}  // namespace oddeven
