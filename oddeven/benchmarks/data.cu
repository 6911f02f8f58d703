#include "data.hpp"

#include <cstdint>

namespace benchmark {
namespace {

constexpr int block_threads = 256;

/// The finaliser of SplitMix64.
__device__ std::uint64_t mix(std::uint64_t x) {
  x *= 0x9e3779b97f4a7c15ULL;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9ULL;
  x = (x ^ (x >> 27)) * 0x94d049bb133111ebULL;
  return x ^ (x >> 31);
}

__device__ int make_key(Keys distribution, int index, std::uint32_t random) {
  switch (distribution) {
    case Keys::sorted:
      return index;
    case Keys::reversed:
      return -index;
    case Keys::few_valued:
      return static_cast<int>(mix(random % 4));
    case Keys::power_law:
      return static_cast<int>(0x7fffffffU / (random / 2 + 1));
    default:
      return static_cast<int>(random);
  }
}

__global__ void fill_kernel(int* keys, int n, Keys distribution, bool floating,
                            std::uint64_t seed) {
  const int i = static_cast<int>(blockIdx.x * block_threads + threadIdx.x);
  if (i < n) {
    const int key = make_key(distribution, i, static_cast<std::uint32_t>(mix(seed + i) >> 32));
    keys[i] = floating ? __float_as_int(static_cast<float>(key) / 1024) : key;
  }
}

__device__ int sequence_of(const Workload& work, int index) {
  if (work.length != 0) {
    return index / work.length;
  }
  int low = 0;
  for (int span = work.sequences; span > 1; span -= span / 2) {
    low += work.offsets[low + span / 2] <= index ? span / 2 : 0;
  }
  return low;
}

__device__ std::uint64_t hash(int sequence, int key, const int* values, int index) {
  return mix(mix(mix(sequence + 1) + key) + (values == nullptr ? 0 : values[index]));
}

struct Faults {
  unsigned long long hash_difference;
  unsigned descents;
};
__device__ Faults faults;

__global__ void verify_kernel(Workload work, bool floating) {
  const auto* const in = static_cast<const int*>(work.keys_in);
  const auto* const out = static_cast<const int*>(work.keys_out);
  unsigned long long difference = 0;
  for (int i = static_cast<int>(blockIdx.x * block_threads + threadIdx.x); i < work.n;
       i += static_cast<int>(gridDim.x * block_threads)) {
    const int sequence = sequence_of(work, i);
    difference +=
        hash(sequence, in[i], work.values_in, i) - hash(sequence, out[i], work.values_out, i);
    if (i > 0 &&
        (floating ? __int_as_float(out[i]) < __int_as_float(out[i - 1]) : out[i] < out[i - 1]) &&
        sequence_of(work, i - 1) == sequence) {
      atomicOr(&faults.descents, 1);
    }
  }
  atomicAdd(&faults.hash_difference, difference);
}

}  // namespace

void fill_keys(void* keys, int n, Keys distribution, bool floating, std::uint64_t seed) {
  fill_kernel<<<(n + block_threads - 1) / block_threads, block_threads>>>(
      static_cast<int*>(keys), n, distribution, floating, seed);
  check(cudaGetLastError());
}

bool is_sorted_copy(const Workload& work, bool floating) {
  Faults found{};
  check(cudaMemcpyToSymbol(faults, &found, sizeof(found)));
  verify_kernel<<<1024, block_threads>>>(work, floating);
  check(cudaGetLastError());
  check(cudaMemcpyFromSymbol(&found, faults, sizeof(found)));
  return found.hash_difference == 0 && found.descents == 0;
}

}  // namespace benchmark
