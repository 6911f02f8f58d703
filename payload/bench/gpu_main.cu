// The sorts that run on the GPU. `PROGRAM describe` prints the GPU that they would use.
#include <cstring>

#include "bench/on_gpu.cuh"
#include "bench/program.hpp"

namespace bench {
namespace {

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
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    CUDA_CHECK(cudaGetDeviceProperties(&properties, 0));
    CUDA_CHECK(cudaMemGetInfo(&free_bytes, &total_bytes));
    payload::Record gpu("gpu");
    gpu.add("name", properties.name).add("free_bytes", free_bytes);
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
  return bench::run_program(argc, argv, bench::gpu_contenders);
}
