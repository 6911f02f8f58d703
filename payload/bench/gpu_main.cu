// The sorts that run on the GPU. `PROGRAM describe` prints the GPU that they would use.
#include <cstring>

#include "bench/on_gpu.cuh"
#include "bench/program.hpp"

namespace bench {
namespace {

/// Whether a kernel that runs for seconds is ended. A Jetson's is, with or without a display.
/// Without a usable GPU the answer is no, and each sort then reports why.
bool has_watchdog() {
  try {
    return payload::gpu_attribute(cudaDevAttrKernelExecTimeout) != 0 ||
           payload::gpu_attribute(cudaDevAttrIntegrated) != 0;
  } catch (const payload::Failure&) {
    return false;
  }
}

Patience gpu_patience(Suite suite) {
  // A whole array is sorted by many short kernels, but one long row may be a single block's work.
  return suite != Suite::curves && has_watchdog() ? patience_under_watchdog() : Patience{};
}

std::vector<Contender> gpu_contenders(Suite suite) {
  std::vector<Contender> contenders = oddeven_contenders(suite);
  for (Contender& peer : cub_contenders(suite)) {
    contenders.push_back(std::move(peer));
  }
  return contenders;
}

int describe_gpu() {
  try {
    cudaDeviceProp properties{};
    CUDA_CHECK(cudaGetDeviceProperties(&properties, 0));
    payload::Record gpu("gpu");
    gpu.add("name", properties.name).add("free_bytes", payload::gpu_memory().free_bytes);
    gpu.add("multiprocessors", properties.multiProcessorCount);
    gpu.add("watchdog", has_watchdog() ? 1 : 0);
    gpu.add("cub", cub_contenders(Suite::curves).empty() ? 0 : 1).print();
    return 0;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  if (argc == 2 && std::strcmp(argv[1], "describe") == 0) {
    return bench::describe_gpu();
  }
  return bench::run_program(argc, argv, bench::gpu_contenders, bench::gpu_patience);
}
