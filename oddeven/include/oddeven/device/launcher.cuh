// Enqueues the kernels of one call, and remembers the first error.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "oddeven/platform.cuh"

namespace oddeven {
namespace detail {

template <class T>
struct Identity {
  using Type = T;
};

struct LaunchShape {
  std::size_t blocks;
  int team_threads;
  int teams;
  std::size_t team_shared_bytes;
};

/// After a failure every later launch is skipped, so a caller checks `status()` once, at the end.
class Launcher {
 public:
  explicit Launcher(cudaStream_t stream) : stream_(stream) {
    int device = 0;
    status_ = cudaGetDevice(&device);
    multiprocessors_ = greater(attribute(cudaDevAttrMultiProcessorCount, device), std::size_t{1});
    default_shared_bytes_ = attribute(cudaDevAttrMaxSharedMemoryPerBlock, device);
    shared_bytes_ =
        greater(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin, device), default_shared_bytes_);
  }

  cudaError_t status() const { return status_; }
  bool ok() const { return status_ == cudaSuccess; }
  std::size_t multiprocessors() const { return multiprocessors_; }

  /// The most shared memory that a block can have.
  std::size_t shared_bytes() const { return shared_bytes_; }

  void zero(void* data, std::size_t bytes) {
    if (ok()) {
      status_ = cudaMemsetAsync(data, 0, bytes, stream_);
    }
  }

  template <class... Parameters>
  void launch(void (*kernel)(Parameters...), LaunchShape shape,
              typename Identity<Parameters>::Type... arguments) {
    const std::size_t bytes = shape.team_shared_bytes * static_cast<std::size_t>(shape.teams);
    if (ok() && shape.blocks > kMostBlocks) {
      status_ = cudaErrorInvalidValue;
    }
    if (ok() && bytes > default_shared_bytes_) {
      status_ = cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                     static_cast<int>(bytes));
    }
    if (!ok()) {
      return;
    }
    const dim3 grid(static_cast<unsigned>(shape.blocks));
    const dim3 block(static_cast<unsigned>(shape.team_threads), static_cast<unsigned>(shape.teams));
#if CUDART_VERSION >= 12030
    if (follows_kernel_ && awaits_previous_kernel(kernel)) {
      cudaLaunchAttribute overlap{};
      overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
      overlap.val.programmaticStreamSerializationAllowed = 1;
      const cudaLaunchConfig_t config{grid, block, bytes, stream_, &overlap, 1};
      status_ = cudaLaunchKernelEx(&config, kernel, arguments...);
      return;
    }
#endif
    void* addresses[] = {&arguments...};
    status_ = cudaLaunchKernel(kernel, grid, block, addresses, bytes, stream_);
    follows_kernel_ = true;
  }

 private:
  std::size_t attribute(cudaDeviceAttr which, int device) {
    int value = 0;
    if (ok()) {
      status_ = cudaDeviceGetAttribute(&value, which, device);
    }
    return static_cast<std::size_t>(value);
  }

#if CUDART_VERSION >= 12030
  /// Code built for an older architecture lacks the wait, even when it runs on a newer device.
  template <class Kernel>
  static bool awaits_previous_kernel(Kernel* kernel) {
    cudaFuncAttributes attributes{};
    return cudaFuncGetAttributes(&attributes, kernel) == cudaSuccess && attributes.ptxVersion >= 90;
  }
#endif

  cudaStream_t stream_;
  cudaError_t status_ = cudaSuccess;
  bool follows_kernel_ = false;
  std::size_t multiprocessors_ = 0;
  std::size_t default_shared_bytes_ = 0;
  std::size_t shared_bytes_ = 0;
};

}  // namespace detail
}  // namespace oddeven
