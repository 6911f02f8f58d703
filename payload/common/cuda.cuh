// Checked CUDA calls, and owners for what they allocate.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <fstream>
#include <memory>
#include <string>
#include <vector>

#include "common/failure.hpp"
#include "common/meminfo.hpp"

/// Throws a payload::Failure that names the call and the error.
#define CUDA_CHECK(call) ::payload::check_cuda((call), #call)

namespace payload {

inline void check_cuda(cudaError_t status, const std::string& call) {
  if (status != cudaSuccess) {
    throw Failure(call.substr(0, call.find('(')) + ": " + cudaGetErrorString(status),
                  static_cast<int>(status));
  }
}

/// Checks that the last kernel was accepted, and then that it ran to its end.
inline void finish_kernel(const std::string& name) {
  check_cuda(cudaGetLastError(), "launching " + name);
  check_cuda(cudaDeviceSynchronize(), "running " + name);
}

/// Of the current device.
inline int gpu_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  int value = 0;
  CUDA_CHECK(cudaGetDevice(&device));
  CUDA_CHECK(cudaDeviceGetAttribute(&value, attribute, device));
  return value;
}

struct GpuMemory {
  std::size_t free_bytes;
  std::size_t total_bytes;
};

/// Of the current device. Where that shares the CPU's memory, CUDA counts Linux's file cache as
/// taken, and on a small board the compiler has just filled it.
inline GpuMemory gpu_memory() {
  GpuMemory memory{};
  CUDA_CHECK(cudaMemGetInfo(&memory.free_bytes, &memory.total_bytes));
  if (gpu_attribute(cudaDevAttrIntegrated) != 0) {
    std::ifstream meminfo("/proc/meminfo");
    memory.free_bytes = std::max(memory.free_bytes, available_bytes(meminfo));
  }
  return memory;
}

template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(std::size_t size) : size_(size) {
    void* memory = nullptr;
    CUDA_CHECK(cudaMalloc(&memory, bytes()));
    memory_.reset(memory);
  }

  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    CUDA_CHECK(cudaMemcpy(data(), values.data(), bytes(), cudaMemcpyHostToDevice));
  }

  T* data() const { return static_cast<T*>(memory_.get()); }
  std::size_t size() const { return size_; }
  std::size_t bytes() const { return size_ * sizeof(T); }

  /// Fills it with a pattern, so that what a kernel fails to write is noticed.
  void poison() const { CUDA_CHECK(cudaMemset(data(), 0xA5, bytes())); }

  std::vector<T> download() const {
    std::vector<T> values(size_);
    CUDA_CHECK(cudaMemcpy(values.data(), data(), bytes(), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  std::size_t size_;
  std::unique_ptr<void, decltype(&cudaFree)> memory_{nullptr, cudaFree};
};

/// Times work in the default stream by the GPU's own clock.
class GpuTimer {
 public:
  /// Waits for the work to finish.
  template <class Work>
  long long nanoseconds(Work work) const {
    CUDA_CHECK(cudaEventRecord(start_.get()));
    work();
    CUDA_CHECK(cudaEventRecord(stop_.get()));
    CUDA_CHECK(cudaEventSynchronize(stop_.get()));
    float milliseconds = 0;
    CUDA_CHECK(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()));
    return static_cast<long long>(milliseconds * 1e6);
  }

 private:
  using Event = std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)>;

  static Event make_event() {
    cudaEvent_t event = nullptr;
    CUDA_CHECK(cudaEventCreate(&event));
    return {event, cudaEventDestroy};
  }

  Event start_ = make_event();
  Event stop_ = make_event();
};

}  // namespace payload
