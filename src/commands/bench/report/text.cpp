#include <fmt/format.h>

#include <array>

#include "commands/bench/report/report.hpp"
#include "output/figure_table.hpp"

namespace cuready {
namespace {

std::string times_faster(std::optional<double> speedup) {
  return speedup ? three_digits(*speedup) + "x" : "";
}

std::vector<std::string> trial_row(const SuiteResult& suite, const SortTrial& trial, bool has_gpu) {
  std::vector<std::string> row{"", std::string(trial.algorithm->label)};
  if (!trial.is_verified()) {
    row.emplace_back(why_untimed(trial.status));
    return row;
  }
  const auto& deviation = trial.sort.deviation;
  row.push_back(format_duration(trial.sort.median));
  row.push_back(deviation ? format_percent(*deviation) : "");
  row.push_back(std::to_string(trial.runs));
  if (suite.suite == Suite::curves) {
    row.push_back(times_faster(suite.speedup(trial, "serial_odd_even")));
  }
  row.push_back(times_faster(suite.speedup(trial, "std_sort")));
  if (has_gpu && trial.algorithm->is_on_gpu) {
    row.push_back(format_duration(trial.transfer));
    row.push_back(times_faster(suite.speedup(trial, "std_sort", true)));
  }
  return row;
}

std::string suite_table(const SuiteResult& suite, bool has_gpu, const Style& style) {
  std::vector<std::string> heading{std::string(size_title(suite.suite)), "sort", "median", "spread",
                                   "runs"};
  if (suite.suite == Suite::curves) {
    heading.emplace_back("vs serial");
  }
  heading.emplace_back("vs std::sort");
  if (has_gpu) {
    heading.insert(heading.end(), {"transfer", "with transfer"});
  }
  std::vector<std::vector<std::string>> rows{std::move(heading)};
  for (const std::uint64_t size : suite.sizes) {
    std::string size_cell = with_commas(size);
    for (const SortAlgorithm* algorithm : suite.algorithms()) {
      if (const SortTrial* trial = suite.find(algorithm->id, size)) {
        rows.push_back(trial_row(suite, *trial, has_gpu));
        rows.back().front() = std::exchange(size_cell, "");
      }
    }
  }
  return format_figure_table(std::move(rows), style, 2);
}

std::string exponent_table(const SuiteResult& suite, const Style& style) {
  std::vector<std::vector<std::string>> rows{{"Fit of time = c * n^k", "k", "from", "to"}};
  for (const SortAlgorithm* algorithm : suite.algorithms()) {
    if (const auto exponent = suite.exponent(algorithm->id)) {
      const auto curve = suite.curve(algorithm->id);
      rows.push_back({std::string(algorithm->label), fmt::format("{:.2f}", *exponent),
                      with_commas(curve.front()->size), with_commas(curve.back()->size)});
    }
  }
  return rows.size() > 1 ? "\n" + format_figure_table(std::move(rows), style) : "";
}

}  // namespace

std::string suite_title(const SuiteResult& suite) {
  if (suite.suite == Suite::curves) {
    return "Sorting one array of random 32-bit keys";
  }
  const std::string_view parts = suite.suite == Suite::rows ? "equal rows" : "ragged segments";
  return fmt::format("Sorting about {} random 32-bit keys in {}", with_commas(suite.batch_keys),
                     parts);
}

std::string_view size_title(Suite suite) {
  static constexpr std::array titles = {"keys", "row length", "longest segment"};
  return titles.at(static_cast<std::size_t>(suite));
}

std::string_view why_untimed(TrialStatus status) {
  static constexpr std::array reasons = {
      "", "skipped: too slow", "skipped: no memory", "skipped: no GPU memory", "WRONG", "FAILED"};
  return reasons.at(static_cast<std::size_t>(status));
}

std::string render_benchmark(const Benchmark& benchmark, const Style& style) {
  const bool has_gpu = !benchmark.gpu.empty();
  std::vector<std::vector<std::string>> machine{
      {"CPU", fmt::format("{}, one core; {}", benchmark.cpu, benchmark.compiler)}};
  if (has_gpu) {
    machine.push_back({"GPU", fmt::format("{}; CUDA {}", benchmark.gpu, benchmark.cuda)});
  }
  std::string text = format_table(machine);
  for (const SuiteResult& suite : benchmark.suites) {
    text += "\n" + style.bold(suite_title(suite)) + "\n\n" + suite_table(suite, has_gpu, style) +
            exponent_table(suite, style);
  }
  text +=
      "\n" + style.dim("A time is shown only if every run's output equalled std::stable_sort's.");
  if (has_gpu) {
    text += "\n" + style.dim(
                       "Transfer is the copy to the GPU and back. The last column adds it, "
                       "against std::sort.");
  }
  return text + "\n";
}

}  // namespace cuready
