#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>

/// Throws if a CUDA call fails. A launch returns nothing, so follow it with
/// CUDA_CHECK(cudaGetLastError()); a fault inside the kernel shows in the next call that waits.
#define CUDA_CHECK(call) check_cuda((call), #call, __FILE__, __LINE__)

inline void check_cuda(cudaError_t status, const char* call, const char* file, int line) {
  if (status != cudaSuccess) {
    throw std::runtime_error(std::string(file) + ":" + std::to_string(line) + ": " + call + ": " +
                             cudaGetErrorString(status) + " (" + cudaGetErrorName(status) + ")");
  }
}

/// For unwinding, where a second error could not be reported. Otherwise use free_on_device().
struct DeviceFree {
  void operator()(void* memory) const { cudaFree(memory); }
};

template <class T>
using DeviceArray = std::unique_ptr<T, DeviceFree>;

template <class T>
DeviceArray<T> allocate_on_device(std::size_t count) {
  T* memory = nullptr;
  CUDA_CHECK(cudaMalloc(&memory, count * sizeof(T)));
  return DeviceArray<T>(memory);
}

template <class T>
void free_on_device(DeviceArray<T>& array) {
  CUDA_CHECK(cudaFree(array.release()));
}
