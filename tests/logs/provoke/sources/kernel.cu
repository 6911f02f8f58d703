// A right program, which fails only through its toolchain or its machine.
#include <cstdio>

__global__ void nothing() {}

int main() {
  nothing<<<1, 1>>>();
  const cudaError_t status = cudaGetLastError();
  std::printf("launch: %s\n", cudaGetErrorString(status));
  return status == cudaSuccess ? 0 : 1;
}
