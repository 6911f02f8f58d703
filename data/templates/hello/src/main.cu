#include <cstdio>
#include <vector>

#include "cuda_check.cuh"

namespace {

constexpr int count = 1000;
constexpr int block_size = 256;

__global__ void write_squares(int* squares, int size) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index < size) {
    squares[index] = index * index;
  }
}

std::vector<int> squares_from_gpu() {
  const std::size_t bytes = count * sizeof(int);
  DeviceArray<int> on_device = allocate_on_device<int>(count);
  // -1 everywhere, so that a kernel that did not run cannot pass on what was left in memory.
  CUDA_CHECK(cudaMemset(on_device.get(), 0xFF, bytes));

  const int blocks = (count + block_size - 1) / block_size;
  write_squares<<<blocks, block_size>>>(on_device.get(), count);
  CUDA_CHECK(cudaGetLastError());

  std::vector<int> squares(count);
  CUDA_CHECK(cudaMemcpy(squares.data(), on_device.get(), bytes, cudaMemcpyDeviceToHost));
  free_on_device(on_device);
  return squares;
}

void run() {
  cudaDeviceProp gpu{};
  CUDA_CHECK(cudaGetDeviceProperties(&gpu, 0));
  const std::vector<int> squares = squares_from_gpu();
  for (int index = 0; index < count; ++index) {
    if (squares[index] != index * index) {
      throw std::runtime_error("the square of " + std::to_string(index) + " is wrong");
    }
  }
  std::printf("Hello from %d threads on the %s (sm_%d%d)\n", count, gpu.name, gpu.major, gpu.minor);
}

}  // namespace

int main() {
  try {
    run();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "FAIL: %s\n", error.what());
    return 1;
  }
  std::puts("PASS");
  return 0;
}
