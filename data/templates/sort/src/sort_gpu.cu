#include "cuda_check.cuh"
#include "sort.hpp"

namespace {

constexpr unsigned block_size = 256;

/// One thread for each pair. `start` is 0 in an even phase and 1 in an odd one.
__global__ void order_pairs(int* keys, std::size_t count, std::size_t start) {
  const std::size_t pair = static_cast<std::size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
  const std::size_t left = start + 2 * pair;
  if (left + 1 < count && keys[left] > keys[left + 1]) {
    const int larger = keys[left];
    keys[left] = keys[left + 1];
    keys[left + 1] = larger;
  }
}

}  // namespace

void sort_on_gpu(std::vector<int>& keys) {
  const std::size_t count = keys.size();
  if (count < 2) {
    return;
  }
  const std::size_t bytes = count * sizeof(int);
  DeviceArray<int> on_device = allocate_on_device<int>(count);
  CUDA_CHECK(cudaMemcpy(on_device.get(), keys.data(), bytes, cudaMemcpyHostToDevice));

  // __syncthreads() joins only the threads of one block, and a block has 1,024 at most. One launch
  // for each phase makes every block wait for all others, so any number of keys is sorted.
  const auto blocks = static_cast<unsigned>((count / 2 + block_size - 1) / block_size);
  for (std::size_t phase = 0; phase < count; ++phase) {
    order_pairs<<<blocks, block_size>>>(on_device.get(), count, phase % 2);
    CUDA_CHECK(cudaGetLastError());
  }

  CUDA_CHECK(cudaMemcpy(keys.data(), on_device.get(), bytes, cudaMemcpyDeviceToHost));
  free_on_device(on_device);
}
