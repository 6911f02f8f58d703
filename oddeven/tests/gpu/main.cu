// Runs the tests, or reports a skip on a machine without a usable GPU.

#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <cstdio>

int main(int argc, char** argv) {
  constexpr int skipped = 77;
  testing::InitGoogleTest(&argc, argv);
  int devices = 0;
  const cudaError_t status = cudaGetDeviceCount(&devices);
  if (status != cudaSuccess || devices == 0) {
    std::printf("skipped, no GPU: %s\n", cudaGetErrorString(status));
    return skipped;
  }
  return RUN_ALL_TESTS();
}
