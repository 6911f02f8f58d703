// Compiled and linked, never run, before a toolchain counts as installed. It needs the C++
// library, the runtime and the device compiler to work together.
#include <cuda_runtime.h>

#include <string>
#include <vector>

__global__ void fill(int* values) {
  values[threadIdx.x] = static_cast<int>(threadIdx.x);
}

int main(int count, char** words) {
  const std::vector<std::string> arguments(words, words + count);
  int* values = nullptr;
  cudaMalloc(&values, arguments.size() * sizeof(int));
  fill<<<1, 1>>>(values);
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
