#include <fmt/format.h>

#include <array>
#include <cmath>
#include <map>

#include "commands/bench/report/report.hpp"
#include "output/log_plot.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// "100 µs", for a power of ten of nanoseconds.
std::string decade_label(double nanoseconds) {
  for (const std::string_view unit : std::array{"ns", "µs", "ms"}) {
    if (nanoseconds < 999) {
      return fmt::format("{:.0f} {}", nanoseconds, unit);
    }
    nanoseconds /= 1000;
  }
  return fmt::format("{:.0f} s", nanoseconds);
}

std::string size_label(double size) {
  return with_commas(std::llround(size));
}

PlotPoint point_of(const SortTrial& trial) {
  const auto value = [](Nanoseconds time) { return static_cast<double>(time.count()); };
  return {
      .x = static_cast<double>(trial.size),
      .y = value(trial.sort.median),
      .least = value(trial.sort.least),
      .greatest = value(trial.sort.greatest),
      .tooltip = fmt::format("{} at {}: {} ({})", trial.algorithm->label, with_commas(trial.size),
                             format_duration(trial.sort.median), counted(trial.runs, "run"))};
}

PlotSeries series_of(const SuiteResult& suite, const SortAlgorithm& algorithm) {
  PlotSeries series{.label = std::string(algorithm.label),
                    .detail = algorithm.is_on_gpu ? "GPU" : "CPU, one core",
                    .look = algorithm.look,
                    .is_dashed = !algorithm.is_on_gpu};
  if (const auto exponent = suite.exponent(algorithm.id)) {
    series.detail += fmt::format(", slope {:.2f}", *exponent);
  }
  for (const SortTrial* trial : suite.curve(algorithm.id)) {
    series.points.push_back(point_of(*trial));
  }
  return series;
}

/// A line for each reason why points of the algorithm are missing.
void note_missing_points(const SuiteResult& suite, const SortAlgorithm& algorithm, LogPlot& plot) {
  std::map<TrialStatus, std::vector<std::string>> sizes;
  for (const SortTrial& trial : suite.trials) {
    if (trial.algorithm == &algorithm && !trial.is_verified()) {
      sizes[trial.status].push_back(with_commas(trial.size));
    }
  }
  for (const auto& [status, list] : sizes) {
    plot.notes.push_back(fmt::format("Not shown: {} at {} ({}).", algorithm.label,
                                     join(list, " and "), why_untimed(status)));
  }
}

LogPlot plot_of(const Benchmark& benchmark, const SuiteResult& suite) {
  LogPlot plot{.title = suite_title(suite),
               .subtitle = fmt::format("{}, {}", benchmark.cpu, benchmark.compiler),
               .x_title = std::string(size_title(suite.suite)),
               .x_label = size_label,
               .y_label = decade_label,
               .notes = {"Median time of verified runs; whiskers span all runs."}};
  if (!benchmark.gpu.empty()) {
    plot.subtitle = fmt::format("{}, CUDA {}; {}", benchmark.gpu, benchmark.cuda, plot.subtitle);
    plot.notes.front() += " GPU times leave out the transfer of the keys.";
  }
  for (const std::uint64_t size : suite.sizes) {
    plot.x_ticks.push_back(static_cast<double>(size));
  }
  for (const SortAlgorithm* algorithm : suite.algorithms()) {
    if (PlotSeries series = series_of(suite, *algorithm); !series.points.empty()) {
      plot.series.push_back(std::move(series));
    }
    note_missing_points(suite, *algorithm, plot);
  }
  return plot;
}

}  // namespace

std::string render_benchmark_plot(const Benchmark& benchmark) {
  std::vector<LogPlot> plots;
  for (const SuiteResult& suite : benchmark.suites) {
    plots.push_back(plot_of(benchmark, suite));
  }
  return render_log_plots(plots);
}

}  // namespace cuready
