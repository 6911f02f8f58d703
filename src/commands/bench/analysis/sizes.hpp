#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "commands/bench/analysis/benchmark.hpp"
#include "commands/bench/analysis/reader.hpp"
#include "util/result.hpp"

namespace cuready {

/// The benchmark's offsets are 32-bit, as are the counts of older CUB releases.
inline constexpr std::uint64_t largest_bench_size = INT32_MAX;

/// Reads a list such as "1000,1e4,2.5e5,2^20".
Result<std::vector<std::uint64_t>> parse_bench_sizes(std::string_view list);
/// Reads a suite's name, or "all".
Result<std::vector<Suite>> parse_suites(std::string_view name);

/// `asked`, ascending and without repeats, or if there are none the suite's own.
std::vector<std::uint64_t> sizes_for(Suite suite, std::vector<std::uint64_t> asked);
/// How many keys to sort at a time as rows or segments: what fits the GPU's free memory, and under
/// a watchdog, what its multiprocessors finish in time.
std::uint64_t batch_keys_for(const std::optional<BenchGpu>& gpu);

}  // namespace cuready
