// A benchmark for other programs to read: JSON and CSV, with the same names.

#include "commands/bench/report/report.hpp"
#include "output/json_values.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// Every trial has every field, so that they can be a table's columns.
Json json_of_trial(const SuiteResult& suite, const SortTrial& trial) {
  const auto measured = [&](Nanoseconds time) {
    return trial.is_verified() ? Json(time.count()) : Json();
  };
  return {{"algorithm", trial.algorithm->id},
          {"size", trial.size},
          {"keys", trial.keys},
          {"status", name_of(trial.status)},
          {"runs", trial.runs},
          {"median_ns", measured(trial.sort.median)},
          {"min_ns", measured(trial.sort.least)},
          {"max_ns", measured(trial.sort.greatest)},
          {"spread", json_or_null(trial.sort.deviation)},
          {"transfer_ns", trial.algorithm->is_on_gpu ? measured(trial.transfer) : Json()},
          {"speedup_over_serial", json_or_null(suite.speedup(trial, "serial_odd_even"))},
          {"speedup_over_std_sort", json_or_null(suite.speedup(trial, "std_sort"))}};
}

Json json_of_suite(const SuiteResult& suite) {
  Json results = Json::array();
  Json exponents = Json::object();
  for (const SortAlgorithm* algorithm : suite.algorithms()) {
    for (const std::uint64_t size : suite.sizes) {
      if (const SortTrial* trial = suite.find(algorithm->id, size)) {
        results.push_back(json_of_trial(suite, *trial));
      }
    }
    if (const auto exponent = suite.exponent(algorithm->id)) {
      exponents[std::string(algorithm->id)] = *exponent;
    }
  }
  return {{"name", name_of(suite.suite)}, {"results", results}, {"exponents", exponents}};
}

Json json_of_bench_machine(const Benchmark& benchmark) {
  return {{"cpu", benchmark.cpu},
          {"compiler", benchmark.compiler},
          {"gpu", json_or_null(benchmark.gpu)},
          {"cuda", json_or_null(benchmark.cuda)}};
}

std::string csv_cell(const Json& value) {
  if (!value.is_string()) {
    return value.is_null() ? "" : value.dump();
  }
  std::string text = printable(value.get<std::string>());
  // A spreadsheet would take it for a formula.
  if (text.find_first_of("=+-@\t") == 0) {
    text.insert(0, "'");
  }
  const bool is_plain = text.find_first_of(",\"\n") == std::string::npos;
  return is_plain ? text : '"' + replace_all(text, "\"", "\"\"") + '"';
}

Json csv_row(const Json& suite_name, const Json& trial, const Benchmark& benchmark) {
  Json row{{"suite", suite_name}};
  row.update(trial);
  row.update(json_of_bench_machine(benchmark));
  return row;
}

}  // namespace

Json benchmark_fields(const Benchmark& benchmark) {
  Json fields = json_of_bench_machine(benchmark);
  fields["suites"] = Json::array();
  for (const SuiteResult& suite : benchmark.suites) {
    fields["suites"].push_back(json_of_suite(suite));
  }
  return fields;
}

std::string render_benchmark_csv(const Benchmark& benchmark) {
  const SortTrial any_trial{.algorithm = &sort_algorithms().front()};
  const Json any_row = csv_row("", json_of_trial({}, any_trial), benchmark);
  std::vector<std::string> cells;
  for (const auto& column : any_row.items()) {
    cells.push_back(column.key());
  }
  std::string text = join(cells, ",") + "\n";
  for (const SuiteResult& suite : benchmark.suites) {
    const Json object = json_of_suite(suite);
    for (const Json& trial : object["results"]) {
      cells.clear();
      for (const Json& value : csv_row(object["name"], trial, benchmark)) {
        cells.push_back(csv_cell(value));
      }
      text += join(cells, ",") + "\n";
    }
  }
  return text;
}

}  // namespace cuready
