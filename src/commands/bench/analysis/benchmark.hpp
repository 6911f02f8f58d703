#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "model/finding.hpp"
#include "util/numbers.hpp"

// What `bench` measures.
namespace cuready {

/// One array, many rows of one length, or segments of random lengths.
enum class Suite : std::uint8_t { curves, rows, segments };
inline constexpr std::array all_suites = {Suite::curves, Suite::rows, Suite::segments};

std::string_view name_of(Suite suite);

struct SortAlgorithm {
  /// In JSON, CSV and payload/bench/.
  std::string_view id;
  std::string_view label;
  bool is_on_gpu = false;
  /// Chooses its colour in a plot. Algorithms that never meet in one share a number.
  std::size_t look = 0;
};

/// In the order of tables and legends.
std::span<const SortAlgorithm> sort_algorithms();

enum class TrialStatus : std::uint8_t {
  verified,        ///< Every run's output was right. Only such a trial has times.
  too_slow,        ///< Not run: it might have taken minutes.
  no_host_memory,  ///< Not run.
  no_gpu_memory,   ///< Not run.
  wrong,           ///< It ran, and its output was not the sorted input.
  failed,          ///< It returned an error, or crashed.
};

std::string_view name_of(TrialStatus status);

/// The times of repeated runs.
struct Spread {
  Nanoseconds median{};
  Nanoseconds least{};
  Nanoseconds greatest{};
  /// Half the distance between the quartiles, as a share of the median. Nothing for a lone run.
  std::optional<double> deviation;
};

/// `runs` must not be empty.
Spread spread_of(std::vector<Nanoseconds> runs);

/// One algorithm at one size.
struct SortTrial {
  const SortAlgorithm* algorithm = nullptr;
  /// The length of the array, of each row, or of the longest segment.
  std::uint64_t size = 0;
  /// In all.
  std::uint64_t keys = 0;
  TrialStatus status = TrialStatus::failed;
  /// What was wrong, or why it failed.
  std::string detail;
  std::size_t runs = 0;
  Spread sort;
  /// The median time to copy the keys to the GPU and back.
  Nanoseconds transfer{};

  [[nodiscard]] bool is_verified() const { return status == TrialStatus::verified; }
};

struct SuiteResult {
  Suite suite = Suite::curves;
  /// Ascending.
  std::vector<std::uint64_t> sizes;
  /// For rows and segments, about how many keys are sorted at a time.
  std::uint64_t batch_keys = 0;
  std::vector<SortTrial> trials;

  /// Those that have a trial here.
  [[nodiscard]] std::vector<const SortAlgorithm*> algorithms() const;
  [[nodiscard]] const SortTrial* find(std::string_view algorithm, std::uint64_t size) const;
  /// The verified trials of one algorithm, by ascending size.
  [[nodiscard]] std::vector<const SortTrial*> curve(std::string_view algorithm) const;
  /// The time of `baseline` at the same size over that of `trial`, if both were verified.
  [[nodiscard]] std::optional<double> speedup(const SortTrial& trial, std::string_view baseline,
                                              bool with_transfer = false) const;
  /// The k of time = c * size^k, by least squares on the logarithms of the medians. It needs two
  /// verified sizes, and means something only for `curves`.
  [[nodiscard]] std::optional<double> exponent(std::string_view algorithm) const;
};

struct Benchmark {
  /// Names for people. `gpu` and `cuda` are "" if only the CPU ran.
  std::string cpu;
  std::string compiler;
  std::string gpu;
  std::string cuda;
  std::vector<SuiteResult> suites;
};

/// An error for each algorithm that gave a wrong result or failed.
std::vector<Finding> findings_of(const Benchmark& benchmark);

}  // namespace cuready
