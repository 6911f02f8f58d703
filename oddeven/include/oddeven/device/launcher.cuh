// Enqueues the kernels of one call, and remembers the first error.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "oddeven/platform.cuh"

namespace oddeven {
namespace detail {

/// Keeps a parameter out of template argument deduction.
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

/// Whether a kernel may start before the one that the same Launcher enqueued before it has ended.
enum class Overlap : bool { never, allowed };

/// After a failure every later launch is skipped, so a caller checks `status()` once, at the end.
class Launcher {
 public:
  explicit Launcher(cudaStream_t stream, Overlap overlap = Overlap::allowed)
      : stream_(stream), overlap_(overlap) {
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

  /// The most threads that a block of `kernel` can have, as it was compiled.
  template <class Kernel>
  int most_threads(Kernel* kernel) {
    return attributes_of(kernel).maxThreadsPerBlock;
  }

  /// The architecture that `kernel` was compiled for, such as 90.
  template <class Kernel>
  int architecture(Kernel* kernel) {
    return attributes_of(kernel).ptxVersion;
  }

  void zero(void* data, std::size_t bytes) {
    if (ok()) {
      status_ = cudaMemsetAsync(data, 0, bytes, stream_);
    }
  }

  template <class... Parameters>
  void launch(void (*kernel)(Parameters...), LaunchShape shape,
              typename Identity<Parameters>::Type... arguments) {
    const std::size_t bytes = shape.team_shared_bytes * static_cast<std::size_t>(shape.teams);
    if (ok() && shape.blocks > most_blocks) {
      status_ = cudaErrorInvalidValue;
    }
    // The limit belongs to the kernel, so every host thread must set it to the same value.
    if (ok() && bytes > default_shared_bytes_) {
      status_ = cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                     static_cast<int>(shared_bytes_));
    }
    if (!ok()) {
      return;
    }
    const dim3 grid(static_cast<unsigned>(shape.blocks));
    const dim3 block(static_cast<unsigned>(shape.team_threads), static_cast<unsigned>(shape.teams));
    void* addresses[] = {static_cast<void*>(&arguments)...};
    status_ = enqueue(kernel, grid, block, addresses, bytes);
    may_overlap_next_ = overlap_ == Overlap::allowed;
  }

 private:
  template <class Kernel>
  cudaError_t enqueue(Kernel* kernel, dim3 grid, dim3 block, void** arguments, std::size_t bytes) {
#if CUDART_VERSION >= 12030
    // A programmatic dependent launch, which graphs can capture from CUDA 12.3 on. Code built for
    // an older architecture lacks await_previous_kernel, even when it runs on a newer device.
    if (may_overlap_next_ && architecture(kernel) >= 90) {
      cudaLaunchAttribute overlap{};
      overlap.id = cudaLaunchAttributeProgrammaticStreamSerialization;
      overlap.val.programmaticStreamSerializationAllowed = 1;
      const cudaLaunchConfig_t config{grid, block, bytes, stream_, &overlap, 1};
      return cudaLaunchKernelExC(&config, reinterpret_cast<const void*>(kernel), arguments);
    }
#endif
    // Older toolkits cannot deduce a function type here.
    return cudaLaunchKernel<Kernel>(kernel, grid, block, arguments, bytes, stream_);
  }

  std::size_t attribute(cudaDeviceAttr which, int device) {
    int value = 0;
    if (ok()) {
      status_ = cudaDeviceGetAttribute(&value, which, device);
    }
    return static_cast<std::size_t>(value);
  }

  template <class Kernel>
  cudaFuncAttributes attributes_of(Kernel* kernel) {
    cudaFuncAttributes attributes{};
    if (ok()) {
      status_ = cudaFuncGetAttributes(&attributes, kernel);
    }
    return attributes;
  }

  cudaStream_t stream_;
  Overlap overlap_;
  cudaError_t status_ = cudaSuccess;
  bool may_overlap_next_ = false;
  std::size_t multiprocessors_ = 0;
  std::size_t default_shared_bytes_ = 0;
  std::size_t shared_bytes_ = 0;
};

}  // namespace detail
}  // namespace oddeven
