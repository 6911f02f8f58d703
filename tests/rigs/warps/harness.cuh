// Runs the generated kernels on a GPU. It prints a line for each, from the one that its argument
// names, and stops at one that hangs.

#include <unistd.h>

#include <cstdio>
#include <cstdlib>

constexpr unsigned most_threads = 128;

template <class Case>
const char* run_case(const Case& one) {
  static unsigned* out = nullptr;
  if (out == nullptr && cudaMalloc(&out, most_threads * sizeof *out) != cudaSuccess) {
    std::exit(2);
  }
  one.kernel<<<2, dim3(one.width, one.height)>>>(out, 3);
  for (int waited = 0; cudaStreamQuery(nullptr) == cudaErrorNotReady; usleep(100)) {
    if (++waited == 20000) {
      std::puts("hang");
      std::fflush(stdout);
      _exit(0);
    }
  }
  unsigned got[most_threads];
  if (cudaMemcpy(got, out, sizeof got, cudaMemcpyDeviceToHost) != cudaSuccess) {
    std::puts("crash");
    std::exit(0);
  }
  unsigned sum = 0;
  for (unsigned thread = 0; thread < one.width * one.height; ++thread) {
    sum = sum * 33 + got[thread];
  }
  return sum == one.checksum ? "right" : "wrong";
}
