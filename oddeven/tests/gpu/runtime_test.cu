// What only a real device can show: graph capture, and more keys than 32 bits can count.
//
// Each row's keys are a permutation of a known ascending sequence, so that the device can check
// every key of the result.

#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "oddeven/oddeven.cuh"
#include "support/device_array.hpp"

namespace oddeven_test {

using Key = std::uint32_t;

constexpr unsigned grid_blocks = 2048;
constexpr unsigned block_threads = 256;

__device__ Key sorted_key(std::size_t row, std::size_t column) {
  return static_cast<Key>(row + column / 2);
}

__global__ void shuffle_kernel(Key* keys, std::size_t n, std::size_t length) {
  constexpr std::size_t prime = 2147483647;
  for (std::size_t i = blockIdx.x * block_threads + threadIdx.x; i < n;
       i += grid_blocks * block_threads) {
    keys[i] = sorted_key(i / length, (i % length + 1) * prime % length);
  }
}

__global__ void verify_kernel(const Key* keys, std::size_t n, std::size_t length, unsigned* wrong) {
  for (std::size_t i = blockIdx.x * block_threads + threadIdx.x; i < n;
       i += grid_blocks * block_threads) {
    if (keys[i] != sorted_key(i / length, i % length)) {
      atomicOr(wrong, 1);
    }
  }
}

/// Up to `capacity` keys, as rows of equal length that can also be sorted as segments.
class Rows {
 public:
  Rows(std::size_t capacity, std::size_t length)
      : length_(length),
        rows_(capacity / length),
        n_(rows_ * length),
        bytes_(oddeven::sort_segments_workspace_bytes<Key>(n_, rows_)),
        keys_(n_),
        scratch_(bytes_),
        offsets_(make_offsets()) {}

  cudaError_t sort_rows(bool with_workspace, cudaStream_t stream) const {
    return oddeven::sort_rows(keys_.data(), keys_.data(), rows_, length_, workspace(with_workspace),
                              stream);
  }

  cudaError_t sort_segments(bool with_workspace, cudaStream_t stream) const {
    return oddeven::sort_segments(keys_.data(), keys_.data(), n_, offsets_.data(), rows_,
                                  workspace(with_workspace), stream);
  }

  void shuffle() const {
    shuffle_kernel<<<grid_blocks, block_threads>>>(keys_.data(), n_, length_);
    ASSERT_FALSE(is_sorted());
  }

  bool is_sorted() const {
    const DeviceArray<unsigned> wrong(std::vector<unsigned>{0});
    EXPECT_EQ(cudaDeviceSynchronize(), cudaSuccess);
    verify_kernel<<<grid_blocks, block_threads>>>(keys_.data(), n_, length_, wrong.data());
    EXPECT_EQ(cudaGetLastError(), cudaSuccess);
    return wrong.to_host().front() == 0;
  }

 private:
  std::vector<std::size_t> make_offsets() const {
    std::vector<std::size_t> offsets(rows_ + 1);
    for (std::size_t row = 0; row <= rows_; ++row) {
      offsets[row] = row * length_;
    }
    return offsets;
  }

  oddeven::Workspace workspace(bool wanted) const { return {scratch_.data(), wanted ? bytes_ : 0}; }

  std::size_t length_;
  std::size_t rows_;
  std::size_t n_;
  std::size_t bytes_;
  DeviceArray<Key> keys_;
  DeviceArray<char> scratch_;
  DeviceArray<std::size_t> offsets_;
};

using Sort = cudaError_t (Rows::*)(bool, cudaStream_t) const;
constexpr Sort both_sorts[] = {&Rows::sort_rows, &Rows::sort_segments};

#if CUDART_VERSION >= 11040
/// Capture fails if the call allocates, synchronises or uses another stream.
void check_replays(const Rows& rows, Sort sort, bool with_workspace) {
  cudaStream_t stream = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  ASSERT_EQ(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
  EXPECT_EQ((rows.*sort)(with_workspace, stream), cudaSuccess);
  ASSERT_EQ(cudaStreamEndCapture(stream, &graph), cudaSuccess);
  ASSERT_EQ(cudaGraphInstantiateWithFlags(&replay, graph, 0), cudaSuccess);
  for (int round = 0; round < 2; ++round) {
    rows.shuffle();
    ASSERT_EQ(cudaGraphLaunch(replay, stream), cudaSuccess);
    EXPECT_TRUE(rows.is_sorted());
  }
  EXPECT_EQ(cudaGraphExecDestroy(replay), cudaSuccess);
  EXPECT_EQ(cudaGraphDestroy(graph), cudaSuccess);
  EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
}

TEST(Graph, CapturesEverySort) {
  for (const std::size_t length : {10, 100, 16000, 100000}) {
    const Rows rows(6000000, length);
    for (const Sort sort : both_sorts) {
      SCOPED_TRACE(length);
      check_replays(rows, sort, true);
      check_replays(rows, sort, false);
    }
  }
}
#endif

TEST(Scale, MoreThanFourBillionKeys) {
  constexpr std::size_t key_count = (std::size_t{1} << 32U) + 1234567;
  std::size_t free = 0;
  std::size_t total = 0;
  ASSERT_EQ(cudaMemGetInfo(&free, &total), cudaSuccess);
  if (free < 9 * key_count) {
    GTEST_SKIP() << "needs 39 GB of device memory";
  }
  for (const std::size_t length :
       {std::size_t{300}, std::size_t{512}, std::size_t{50000}, std::size_t{1} << 30U, key_count}) {
    const Rows rows(key_count, length);
    for (const Sort sort : both_sorts) {
      rows.shuffle();
      ASSERT_EQ((rows.*sort)(true, nullptr), cudaSuccess);
      EXPECT_TRUE(rows.is_sorted()) << "length " << length;
    }
    rows.shuffle();
    ASSERT_EQ(rows.sort_rows(false, nullptr), cudaSuccess);
    EXPECT_TRUE(rows.is_sorted()) << "length " << length << " without a workspace";
  }
}

}  // namespace oddeven_test
