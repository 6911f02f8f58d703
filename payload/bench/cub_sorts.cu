// CUB's sorts, where the toolkit has them: from CUDA 11 on.
#include "bench/on_gpu.cuh"

#if defined(__has_include) && !defined(BENCH_WITHOUT_CUB)
#if __has_include(<cub/version.cuh>)
#include <cub/version.cuh>
#endif
#endif

#if !defined(CUB_VERSION) || defined(BENCH_WITHOUT_CUB)

std::vector<bench::Contender> bench::cub_contenders(Suite /*suite*/) {
  return {};
}

#else

#include <cub/device/device_radix_sort.cuh>
#if CUB_VERSION >= 101500
#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#else
#include <cub/device/device_segmented_radix_sort.cuh>
#endif

namespace bench {
namespace {

/// Without a workspace, a CUB sort only sets `bytes` to the size that it needs.
using CubSort = cudaError_t (*)(const DeviceProblem& problem, std::size_t& bytes);

Contender from_cub(const char* name, CubSort sort) {
  const auto enqueue = [sort](const DeviceProblem& problem) {
    std::size_t bytes = problem.workspace_bytes;
    return sort(problem, bytes);
  };
  const auto workspace_bytes = [sort](const DeviceProblem& problem) {
    std::size_t bytes = 0;
    CUDA_CHECK(sort(problem, bytes));
    return std::max<std::size_t>(bytes, 1);
  };
  return on_gpu(name, {enqueue, workspace_bytes});
}

const Offset* ends_of(const DeviceProblem& problem) {
  return problem.offsets != nullptr ? problem.offsets + 1 : nullptr;
}

cudaError_t radix(const DeviceProblem& problem, std::size_t& bytes) {
  return cub::DeviceRadixSort::SortKeys(problem.workspace, bytes, problem.in, problem.out,
                                        static_cast<int>(problem.keys));
}

#if CUB_VERSION >= 101500

struct Less {
  __device__ bool operator()(Key a, Key b) const { return a < b; }
};

cudaError_t merge(const DeviceProblem& problem, std::size_t& bytes) {
  return cub::DeviceMergeSort::SortKeysCopy(problem.workspace, bytes, problem.in, problem.out,
                                            static_cast<int>(problem.keys), Less{});
}

cudaError_t segmented(const DeviceProblem& problem, std::size_t& bytes) {
  return cub::DeviceSegmentedSort::SortKeys(
      problem.workspace, bytes, problem.in, problem.out, static_cast<int>(problem.keys),
      static_cast<int>(problem.segments), problem.offsets, ends_of(problem));
}

std::vector<Contender> peers_for(Suite suite) {
  if (suite == Suite::curves) {
    return {from_cub("cub_radix", radix), from_cub("cub_merge", merge)};
  }
  return {from_cub("cub_segmented", segmented)};
}

#else

cudaError_t segmented_radix(const DeviceProblem& problem, std::size_t& bytes) {
  return cub::DeviceSegmentedRadixSort::SortKeys(
      problem.workspace, bytes, problem.in, problem.out, static_cast<int>(problem.keys),
      static_cast<int>(problem.segments), problem.offsets, ends_of(problem));
}

std::vector<Contender> peers_for(Suite suite) {
  if (suite == Suite::curves) {
    return {from_cub("cub_radix", radix)};
  }
  return {from_cub("cub_segmented_radix", segmented_radix)};
}

#endif

}  // namespace

std::vector<Contender> cub_contenders(Suite suite) {
  return peers_for(suite);
}

}  // namespace bench

#endif
