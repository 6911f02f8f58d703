// The C interface of the Python package's library. oddeven/_native.py is its other side.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

#define ODDEVEN_EXPORT extern "C" __attribute__((visibility("default")))

namespace oddeven_python {

/// One stable sort on the current device. Every field takes 8 bytes.
struct Request {
  std::size_t key_bytes;
  std::size_t is_signed;
  /// The bits after the point, or 0 for integers.
  std::size_t fraction_bits;
  std::size_t descending;
  /// The keys in all, and in each row. With offsets there is one row.
  std::size_t count;
  std::size_t length;
  const void* keys;
  void* sorted;
  std::int64_t* indices;
  /// Null, or `segments + 1` of them.
  const std::int64_t* offsets;
  std::size_t segments;
  void* workspace;
  std::size_t workspace_bytes;
  cudaStream_t stream;
};

/// sort.cu is compiled once for the unsigned integer of each size.
template <class Bits>
struct KeysOf {
  static std::size_t workspace_bytes(std::size_t count, std::size_t length);
  static cudaError_t sort(const Request& request);
};

}  // namespace oddeven_python

/// `count` and `length` are not 0.
ODDEVEN_EXPORT std::size_t oddeven_workspace_bytes(std::size_t key_bytes, std::size_t count,
                                                   std::size_t length);

/// Enqueues the sort. Returns null, or the description of CUDA's error.
ODDEVEN_EXPORT const char* oddeven_sort(const oddeven_python::Request* request);
