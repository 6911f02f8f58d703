// oddeven: GPU sorts built on Batcher's odd-even merge network.
//
// The three sorts share these parameters.
//
//   in, out    Device arrays: `Key*` for keys alone, or `pairs(keys, values)`. Each output is
//              either its input, for a sort in place, or overlaps nothing.
//   workspace  None, or at least the bytes that the matching `*_workspace_bytes` gives. Without
//              one, sequences of more than a few thousand keys are sorted right, but slower.
//   stream     Where the work is enqueued. A call allocates nothing, never waits for the device,
//              and can be captured in a CUDA graph.
//   order      `Ascending{}`, `Descending{}` or a comparator: a trivially copyable object whose
//              const `__device__` call operator is a strict weak order. `stable(order)` also keeps
//              equivalent keys in their input order.
//
// They return cudaErrorInvalidValue, with nothing enqueued, for a null, misaligned or overlapping
// array, a size that overflows, or a workspace that is too small; otherwise the first error of the
// CUDA runtime, or cudaSuccess.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>

#include "oddeven/device/dispatch.cuh"
#include "oddeven/types.hpp"

namespace oddeven {

/// The type of `in` that goes with an `out` of type `Data`: `const Key*` for `Key*`, and
/// `Pairs<const Key, const Value>` for `Pairs<Key, Value>`.
template <class Data>
using InputFor = typename detail::DataTraits<Data>::Input;

/// Sorts each of `rows` consecutive rows of `length` elements.
template <class Data, class Order = Ascending>
cudaError_t sort_rows(InputFor<Data> in, Data out, std::size_t rows, std::size_t length,
                      Workspace workspace = {}, cudaStream_t stream = nullptr, Order order = {}) {
  return detail::Dispatch<Data, Order>(in, out, workspace, stream, order).sort_rows(rows, length);
}

/// Sorts `n` elements.
template <class Data, class Order = Ascending>
cudaError_t sort(InputFor<Data> in, Data out, std::size_t n, Workspace workspace = {},
                 cudaStream_t stream = nullptr, Order order = {}) {
  return oddeven::sort_rows(in, out, 1, n, workspace, stream, order);
}

/// Sorts each of `segments` ranges of `n` elements. `offsets` is a device array of `segments + 1`
/// integers that never decrease, from 0 or more to `n` or less; segment `i` is
/// [offsets[i], offsets[i + 1]). Elements outside every segment are neither read nor written.
template <class Data, class Offset, class Order = Ascending>
cudaError_t sort_segments(InputFor<Data> in, Data out, std::size_t n, const Offset* offsets,
                          std::size_t segments, Workspace workspace = {},
                          cudaStream_t stream = nullptr, Order order = {}) {
  return detail::Dispatch<Data, Order>(in, out, workspace, stream, order)
      .sort_segments(n, offsets, segments);
}

// The size of the workspace for each sort. Leave `Value` out for keys alone. The result is the same
// for every order and device, and is 0 where a workspace would not help.

template <class Key, class Value = void>
std::size_t sort_rows_workspace_bytes(std::size_t rows, std::size_t length) {
  return detail::WorkspacePlan<Key, Value>(detail::count_elements(rows, length), length).bytes();
}

template <class Key, class Value = void>
std::size_t sort_workspace_bytes(std::size_t n) {
  return sort_rows_workspace_bytes<Key, Value>(1, n);
}

template <class Key, class Value = void>
std::size_t sort_segments_workspace_bytes(std::size_t n, std::size_t /*segments*/) {
  return sort_workspace_bytes<Key, Value>(n);
}

}  // namespace oddeven
