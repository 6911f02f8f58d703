// Makes a contender of a sort that works in the GPU's memory.
#pragma once

#include <cuda_runtime.h>

#include <functional>
#include <memory>
#include <vector>

#include "bench/contender.hpp"
#include "common/cuda.cuh"

namespace bench {

/// A problem in the GPU's memory.
struct DeviceProblem {
  const Case& shape;
  std::size_t keys;
  std::size_t segments;
  const Key* in = nullptr;
  Key* out = nullptr;
  const Offset* offsets = nullptr;
  void* workspace = nullptr;
  std::size_t workspace_bytes = 0;
};

struct DeviceSort {
  /// Enqueues the sort on the default stream.
  std::function<cudaError_t(const DeviceProblem&)> enqueue;
  /// Sees a problem without its arrays. Null if it needs no workspace.
  std::function<std::size_t(const DeviceProblem&)> workspace_bytes;
  /// Whether it expects the keys in `out`.
  bool is_in_place = false;
};

/// Device memory that is kept from run to run, so that no run pays for touching it first.
class Arena {
 public:
  /// One array for each of `sizes`, in bytes. They are valid until the next call.
  std::vector<char*> divide(const std::vector<std::size_t>& sizes) {
    std::vector<std::size_t> starts{0};
    for (const std::size_t size : sizes) {
      starts.push_back((starts.back() + size + alignment - 1) / alignment * alignment);
    }
    reserve(starts.back());
    std::vector<char*> arrays;
    for (std::size_t i = 0; i < sizes.size(); ++i) {
      arrays.push_back(memory_->data() + starts[i]);
    }
    return arrays;
  }

 private:
  static constexpr std::size_t alignment = 256;

  void reserve(std::size_t bytes) {
    if (memory_ && bytes <= memory_->size()) {
      return;
    }
    memory_.reset();
    if (bytes > payload::gpu_memory().free_bytes / 10 * 9) {
      throw NoRoom();
    }
    memory_ = std::make_unique<payload::DeviceArray<char>>(bytes);
  }

  std::unique_ptr<payload::DeviceArray<char>> memory_;
};

template <class Work>
std::uint64_t nanoseconds_on_gpu(Work work) {
  return static_cast<std::uint64_t>(payload::GpuTimer().nanoseconds(work));
}

inline std::uint64_t timed_copy(void* to, const void* from, std::size_t bytes) {
  return nanoseconds_on_gpu([&] { CUDA_CHECK(cudaMemcpy(to, from, bytes, cudaMemcpyDefault)); });
}

/// Allocation is not timed, and neither is copying the offsets.
inline Timing run_on_gpu(const DeviceSort& sort, const Problem& problem, std::vector<Key>& output) {
  static Arena arena;
  DeviceProblem device{problem.shape(), problem.keys().size(), problem.segments()};
  device.workspace_bytes = sort.workspace_bytes ? sort.workspace_bytes(device) : 0;
  const std::size_t key_bytes = device.keys * sizeof(Key);
  const std::size_t offset_bytes = problem.offsets().size() * sizeof(Offset);
  const auto arrays = arena.divide({key_bytes, key_bytes, offset_bytes, device.workspace_bytes});
  device.in = reinterpret_cast<Key*>(arrays[0]);
  device.out = reinterpret_cast<Key*>(arrays[1]);
  device.offsets = reinterpret_cast<Offset*>(arrays[2]);
  device.workspace = arrays[3];
  timed_copy(arrays[2], problem.offsets().data(), offset_bytes);
  // The output still holds the last run's answer.
  CUDA_CHECK(cudaMemset(device.out, 0xA5, key_bytes));

  Timing timing;
  timing.transfer = timed_copy(arrays[sort.is_in_place ? 1 : 0], problem.keys().data(), key_bytes);
  timing.sort = nanoseconds_on_gpu([&] { CUDA_CHECK(sort.enqueue(device)); });
  timing.transfer += timed_copy(output.data(), device.out, key_bytes);
  return timing;
}

inline Contender on_gpu(const char* name, const DeviceSort& sort) {
  return {name, [sort](const Problem& problem, std::vector<Key>& output) {
            return run_on_gpu(sort, problem, output);
          }};
}

std::vector<Contender> oddeven_contenders(Suite suite);
/// None if the toolkit has no CUB.
std::vector<Contender> cub_contenders(Suite suite);

}  // namespace bench
