// A sort, as the benchmark sees it.
#pragma once

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/problem.hpp"

namespace bench {

/// Of one run, in nanoseconds.
struct Timing {
  std::uint64_t sort = 0;
  /// Copying the keys to the GPU and back.
  std::uint64_t transfer = 0;
};

struct Contender {
  /// As src/commands/bench/analysis/benchmark.cpp knows it.
  std::string name;
  /// Sorts `problem.keys()` into `output`, which has the right size. Throws if it cannot.
  std::function<Timing(const Problem& problem, std::vector<Key>& output)> run;
  /// Time grows with the number of keys to at most this power.
  double growth = 1.15;
  /// False for the copy that shows the floor, whose output must equal its input.
  bool sorts = true;
};

/// Thrown by a contender for which the GPU has too little free memory.
struct NoRoom : std::runtime_error {
  NoRoom() : std::runtime_error("too little free GPU memory") {}
};

}  // namespace bench
