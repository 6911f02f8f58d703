// CUB's ready-made sorts.

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include <cstddef>
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>

#include "workload.hpp"

namespace benchmark {
namespace {

struct Less {
  template <class Key>
  __device__ bool operator()(Key a, Key b) const {
    return a < b;
  }
};

struct RowStart {
  int length;
  __host__ __device__ int operator()(int row) const { return row * length; }
};

template <class Element>
struct DeviceSorts {
  using Key = typename Element::Key;

  Workload work;
  const Key* in = static_cast<const Key*>(work.keys_in);
  Key* out = static_cast<Key*>(work.keys_out);

  cudaError_t radix() const {
    std::size_t bytes = work.scratch_bytes;
    if constexpr (Element::has_values) {
      return cub::DeviceRadixSort::SortPairs(work.scratch, bytes, in, out, work.values_in,
                                             work.values_out, work.n);
    } else {
      return cub::DeviceRadixSort::SortKeys(work.scratch, bytes, in, out, work.n);
    }
  }

  cudaError_t merge() const {
    std::size_t bytes = work.scratch_bytes;
    if constexpr (Element::has_values) {
      return cub::DeviceMergeSort::SortPairsCopy(work.scratch, bytes, in, work.values_in, out,
                                                 work.values_out, work.n, Less{});
    } else {
      return cub::DeviceMergeSort::SortKeysCopy(work.scratch, bytes, in, out, work.n, Less{});
    }
  }

  template <class Offsets>
  cudaError_t segmented(Offsets offsets) const {
    std::size_t bytes = work.scratch_bytes;
    if constexpr (Element::has_values) {
      return cub::DeviceSegmentedSort::SortPairs(work.scratch, bytes, in, out, work.values_in,
                                                 work.values_out, work.n, work.sequences, offsets,
                                                 offsets + 1);
    } else {
      return cub::DeviceSegmentedSort::SortKeys(work.scratch, bytes, in, out, work.n,
                                                work.sequences, offsets, offsets + 1);
    }
  }
};

}  // namespace

template <class Element>
Contenders cub_device_sorts(const Workload& work) {
  const DeviceSorts<Element> sorts{work};
  if (work.sequences == 1) {
    return {{"CUB radix", [=] { return sorts.radix(); }},
            {"CUB merge", [=] { return sorts.merge(); }}};
  }
  if (work.length == 0) {
    return {{"CUB segmented", [=] { return sorts.segmented(work.offsets); }}};
  }
  const auto starts =
      thrust::make_transform_iterator(thrust::make_counting_iterator(0), RowStart{work.length});
  return {{"CUB segmented", [=] { return sorts.segmented(starts); }}};
}

template Contenders cub_device_sorts<ODDEVEN_ELEMENT>(const Workload&);

}  // namespace benchmark
