// One run-time fault for each argument.
#include <cuda.h>

#include <cassert>
#include <cstdio>
#include <string>

__global__ void store(int* out) {
  *out = 1;
}

__global__ void require(bool condition) {
  assert(condition);
}

// Keeps more values alive than the 64 registers that each of 1,024 threads can have.
__global__ void hoard(volatile float* data) {
  constexpr int count = 128;
  float values[count];
#pragma unroll
  for (int i = 0; i < count; ++i) {
    values[i] = data[i];
  }
#pragma unroll
  for (int i = 0; i < count; ++i) {
    data[i] = values[count - 1 - i];
  }
}

int load_future_ptx() {
  cudaFree(nullptr);
  CUmodule module = nullptr;
  const CUresult status =
      cuModuleLoadData(&module, ".version 99.0\n.target sm_90\n.address_size 64\n");
  const char* text = nullptr;
  cuGetErrorString(status, &text);
  std::printf("cuModuleLoadData: %s\n", text);
  return status == CUDA_SUCCESS ? 0 : 1;
}

int main(int, char** arguments) {
  const std::string fault = arguments[1];
  void* memory = nullptr;
  if (fault == "future-ptx") {
    return load_future_ptx();
  }
  if (fault == "empty-grid") {
    store<<<0, 32>>>(nullptr);
  } else if (fault == "large-block") {
    store<<<1, 2048>>>(nullptr);
  } else if (fault == "registers") {
    hoard<<<1, 1024>>>(nullptr);
  } else if (fault == "null-pointer") {
    store<<<1, 1>>>(nullptr);
  } else if (fault == "assert") {
    require<<<1, 1>>>(false);
  } else if (fault == "huge") {
    cudaMalloc(&memory, size_t{1} << 42);
  } else if (fault == "ordinal") {
    cudaSetDevice(99);
  }
  cudaDeviceSynchronize();
  const cudaError_t status = cudaGetLastError();
  std::printf("CUDA error at %s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(status));
  return status == cudaSuccess ? 0 : 1;
}
