// What is sorted, and by whom.
#pragma once

#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace benchmark {

inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    throw std::runtime_error(cudaGetErrorString(status));
  }
}

template <class KeyType, bool WithValues>
struct Element {
  using Key = KeyType;
  static constexpr bool has_values = WithValues;
};
using Int32 = Element<std::int32_t, false>;
using Float = Element<float, false>;
using Pairs = Element<std::int32_t, true>;
using Int64 = Element<std::int64_t, false>;
using Int64Pairs = Element<std::int64_t, true>;
using Half = Element<__half, false>;

/// `sequences` runs of `n` elements in all, in device memory.
struct Workload {
  int n;
  int sequences;
  /// The length of every sequence, or 0 if they are ragged.
  int length;
  const int* offsets;
  const void* keys_in;
  void* keys_out;
  /// Null for keys alone.
  const int* values_in;
  int* values_out;
  void* scratch;
  std::size_t scratch_bytes;
};

struct Contender {
  std::string name;
  /// Enqueues the sort on the default stream.
  std::function<cudaError_t()> sort;
};
using Contenders = std::vector<Contender>;

// Each gives those of its sorts that suit the workload. Each file is compiled once for each
// Element, which ODDEVEN_ELEMENT names.
template <class Element>
Contenders oddeven_sorts(const Workload& work);
template <class Element>
Contenders cub_device_sorts(const Workload& work);
template <class Element>
Contenders cub_built_kernels(const Workload& work);

}  // namespace benchmark
