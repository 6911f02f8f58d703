#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "commands/bench/analysis/benchmark.hpp"
#include "host/console.hpp"
#include "host/host.hpp"
#include "toolchain/prepare.hpp"

namespace cuready {

struct BenchRequest {
  std::vector<Suite> suites{Suite::curves};
  /// None for each suite's own.
  std::vector<std::uint64_t> sizes;
};

struct BenchResult {
  /// Nothing if not even the CPU sorts could be built.
  std::optional<Benchmark> benchmark;
  std::vector<Finding> findings;
};

/// Builds the programs of payload/bench/ that this machine can run, and runs them one at a time.
/// Ctrl-C ends it with the results so far.
BenchResult run_benchmark(Host& host, Console& console, const Preparation& preparation,
                          const BenchRequest& request);

}  // namespace cuready
