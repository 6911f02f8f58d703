#pragma once

#include <optional>
#include <vector>

#include "commands/bench/analysis/reader.hpp"
#include "toolchain/payload.hpp"
#include "toolchain/prepare.hpp"

namespace cuready {

/// The programs of payload/bench/ that this machine can build and run.
struct BenchPrograms {
  /// Only its names of the machine and its tools are set.
  Benchmark machine;
  /// That for the CPU, then that for the GPU if there is one. None if even the first failed.
  std::vector<BuiltPayload> programs;
  std::optional<BenchGpu> gpu;
  /// What is missing, and why.
  std::vector<Finding> findings;
};

BenchPrograms build_bench_programs(Host& host, Console& console, const Preparation& preparation);

}  // namespace cuready
