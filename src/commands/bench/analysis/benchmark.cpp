#include "commands/bench/analysis/benchmark.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compat/causes.hpp"
#include "util/lists.hpp"

namespace cuready {
namespace {

/// Interpolates between the two nearest of `sorted`.
double quantile(std::span<const Nanoseconds> sorted, double fraction) {
  const double position = fraction * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  const std::size_t above = std::min(below + 1, sorted.size() - 1);
  return std::lerp(static_cast<double>(sorted[below].count()),
                   static_cast<double>(sorted[above].count()), position - std::floor(position));
}

std::vector<std::string> trials_that(const Benchmark& benchmark, const SortAlgorithm& algorithm,
                                     TrialStatus status) {
  std::vector<std::string> lines;
  for (const SuiteResult& suite : benchmark.suites) {
    for (const SortTrial& trial : suite.trials) {
      if (trial.algorithm == &algorithm && trial.status == status) {
        lines.push_back(fmt::format("{}, size {}: {}", name_of(suite.suite),
                                    with_commas(trial.size), trial.detail));
      }
    }
  }
  return lines;
}

}  // namespace

std::string_view name_of(Suite suite) {
  static constexpr std::array names = {"curves", "rows", "segments"};
  return names.at(static_cast<std::size_t>(suite));
}

std::string_view name_of(TrialStatus status) {
  static constexpr std::array names = {"verified",      "too_slow", "no_host_memory",
                                       "no_gpu_memory", "wrong",    "failed"};
  return names.at(static_cast<std::size_t>(status));
}

std::span<const SortAlgorithm> sort_algorithms() {
  static constexpr auto algorithms = std::to_array<SortAlgorithm>({
      {"serial_odd_even", "serial odd-even", false, 0},
      {"std_sort", "std::sort", false, 1},
      {"gpu_odd_even", "textbook GPU odd-even", true, 2},
      {"oddeven", "oddeven", true, 3},
      {"cub_radix", "CUB radix sort", true, 4},
      {"cub_merge", "CUB merge sort", true, 5},
      {"cub_segmented", "CUB segmented sort", true, 4},
      {"cub_segmented_radix", "CUB segmented radix sort", true, 4},
      {"gpu_copy", "a copy, unsorted", true, 5},
  });
  return algorithms;
}

Spread spread_of(std::vector<Nanoseconds> runs) {
  std::ranges::sort(runs);
  const double median = quantile(runs, 0.5);
  Spread spread{
      .median = Nanoseconds(std::llround(median)), .least = runs.front(), .greatest = runs.back()};
  if (runs.size() > 1 && median > 0) {
    spread.deviation = (quantile(runs, 0.75) - quantile(runs, 0.25)) / 2 / median;
  }
  return spread;
}

std::vector<const SortAlgorithm*> SuiteResult::algorithms() const {
  std::vector<const SortAlgorithm*> present;
  for (const SortAlgorithm& algorithm : sort_algorithms()) {
    if (std::ranges::find(trials, &algorithm, &SortTrial::algorithm) != trials.end()) {
      present.push_back(&algorithm);
    }
  }
  return present;
}

const SortTrial* SuiteResult::find(std::string_view algorithm, std::uint64_t size) const {
  return find_first(trials, [&](const SortTrial& trial) {
    return trial.algorithm->id == algorithm && trial.size == size;
  });
}

std::vector<const SortTrial*> SuiteResult::curve(std::string_view algorithm) const {
  std::vector<const SortTrial*> points;
  for (const std::uint64_t size : sizes) {
    const SortTrial* trial = find(algorithm, size);
    if (trial != nullptr && trial->is_verified()) {
      points.push_back(trial);
    }
  }
  return points;
}

std::optional<double> SuiteResult::speedup(const SortTrial& trial, std::string_view baseline,
                                           bool with_transfer) const {
  const SortTrial* other = find(baseline, trial.size);
  if (other == nullptr || !other->is_verified() || !trial.is_verified()) {
    return std::nullopt;
  }
  const auto time = [with_transfer](const SortTrial& of) {
    return of.sort.median + (with_transfer ? of.transfer : Nanoseconds{});
  };
  return share_of(time(*other), time(trial));
}

std::optional<double> SuiteResult::exponent(std::string_view algorithm) const {
  const auto points = curve(algorithm);
  if (suite != Suite::curves || points.size() < 2) {
    return std::nullopt;
  }
  double mean_x = 0;
  for (const SortTrial* point : points) {
    mean_x += std::log(static_cast<double>(point->size)) / static_cast<double>(points.size());
  }
  double covariance = 0;
  double variance = 0;
  for (const SortTrial* point : points) {
    const double x = std::log(static_cast<double>(point->size)) - mean_x;
    covariance += x * std::log(static_cast<double>(point->sort.median.count()));
    variance += x * x;
  }
  return covariance / variance;
}

std::vector<Finding> findings_of(const Benchmark& benchmark) {
  std::vector<Finding> findings;
  for (const SortAlgorithm& algorithm : sort_algorithms()) {
    const CauseValues values{{"algorithm", std::string(algorithm.label)}};
    if (auto lines = trials_that(benchmark, algorithm, TrialStatus::wrong); !lines.empty()) {
      findings.push_back(make_finding("bench-wrong-result", values, std::move(lines)));
    }
    if (auto lines = trials_that(benchmark, algorithm, TrialStatus::failed); !lines.empty()) {
      findings.push_back(make_finding("bench-run-failed", values, std::move(lines)));
    }
  }
  return findings;
}

}  // namespace cuready
