#include <algorithm>
#include <chrono>
#include <cstdio>
#include <random>
#include <stdexcept>
#include <string>

#include "sort.hpp"

namespace {

constexpr std::size_t default_count = 50000;
/// The work grows with the square of the count, so beyond this the CPU would take minutes.
constexpr std::size_t largest_count_for_cpu = 200000;

std::size_t parse_count(const std::string& text) {
  if (text.empty() || text.size() > 10 || text.find_first_not_of("0123456789") != text.npos) {
    throw std::invalid_argument("the argument must be a number of keys, not '" + text + "'");
  }
  return std::stoull(text);
}

std::vector<int> random_keys(std::size_t count) {
  std::mt19937 generator(1);
  std::uniform_int_distribution<int> distribution;
  std::vector<int> keys(count);
  std::generate(keys.begin(), keys.end(), [&] { return distribution(generator); });
  return keys;
}

/// Milliseconds for one sort, whose result is checked against the standard library's.
double time_sort(void (*sort)(std::vector<int>&), std::vector<int> keys, const std::string& name) {
  std::vector<int> expected = keys;
  std::stable_sort(expected.begin(), expected.end());

  const auto start = std::chrono::steady_clock::now();
  sort(keys);
  const auto elapsed = std::chrono::steady_clock::now() - start;

  if (keys != expected) {
    throw std::runtime_error("the " + name + " sorted wrongly");
  }
  return std::chrono::duration<double, std::milli>(elapsed).count();
}

void run(std::size_t count) {
  // The first CUDA call starts the driver and loads the kernel, which is no part of sorting.
  time_sort(sort_on_gpu, {3, 2, 1}, "GPU");

  const std::vector<int> keys = random_keys(count);
  const double gpu = time_sort(sort_on_gpu, keys, "GPU");
  std::printf("%zu keys\nGPU  %10.2f ms, copies included\n", count, gpu);
  if (count <= largest_count_for_cpu) {
    const double cpu = time_sort(sort_on_cpu, keys, "CPU");
    std::printf("CPU  %10.2f ms, on one core\n", cpu);
  } else {
    std::printf("CPU  not timed above %zu keys\n", largest_count_for_cpu);
  }
}

}  // namespace

int main(int argc, char** argv) {
  try {
    run(argc > 1 ? parse_count(argv[1]) : default_count);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "FAIL: %s\n", error.what());
    return 1;
  }
  std::puts("PASS");
  return 0;
}
