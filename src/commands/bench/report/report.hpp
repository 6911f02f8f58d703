#pragma once

#include <string>

#include "commands/bench/analysis/benchmark.hpp"
#include "output/json.hpp"
#include "output/style.hpp"

namespace cuready {

/// The machine, and a table for each suite.
std::string render_benchmark(const Benchmark& benchmark, const Style& style);
/// The fields of `bench --json`.
Json benchmark_fields(const Benchmark& benchmark);
/// A heading, and a row for each algorithm at each size.
std::string render_benchmark_csv(const Benchmark& benchmark);
/// An SVG with a log-log plot for each suite, in the colours of the reader's theme.
std::string render_benchmark_plot(const Benchmark& benchmark);

// Words that the table and the plot share.

/// "Sorting rows of random 32-bit keys, about 16,777,216 keys in all".
std::string suite_title(const SuiteResult& suite);
/// "keys", "row length" or "longest segment".
std::string_view size_title(Suite suite);
/// Why a trial has no time: "skipped: too slow".
std::string_view why_untimed(TrialStatus status);

}  // namespace cuready
