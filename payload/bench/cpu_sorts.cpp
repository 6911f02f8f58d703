// The sorts that run on one core of the CPU. This program needs no CUDA toolkit.
#include <algorithm>
#include <chrono>

#include "bench/program.hpp"
#include "oddeven/transposition_serial.hpp"

namespace bench {
namespace {

template <class Sort>
Contender on_cpu(const char* name, Sort sort) {
  const auto run = [sort](const Problem& problem, std::vector<Key>& output) {
    output = problem.keys();
    const std::vector<Offset>& offsets = problem.offsets();
    const auto start = std::chrono::steady_clock::now();
    for (std::size_t i = 0; i < problem.segments(); ++i) {
      sort(output.data() + offsets[i], static_cast<std::size_t>(offsets[i + 1] - offsets[i]));
    }
    const std::chrono::nanoseconds elapsed = std::chrono::steady_clock::now() - start;
    return Timing{static_cast<std::uint64_t>(elapsed.count()), 0};
  };
  return {name, run};
}

std::vector<Contender> cpu_contenders(Suite suite) {
  const Contender standard =
      on_cpu("std_sort", [](Key* keys, std::size_t n) { std::sort(keys, keys + n); });
  if (suite != Suite::curves) {
    return {standard};
  }
  Contender serial = on_cpu("serial_odd_even", oddeven::transposition_sort_serial<Key>);
  serial.growth = 2;
  return {serial, standard};
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  return bench::run_program(argc, argv, bench::cpu_contenders);
}
