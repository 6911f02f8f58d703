#include "commands/bench/analysis/reader.hpp"

#include <algorithm>

#include "util/lists.hpp"
#include "util/record.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// A run too short for its clock counts as a nanosecond, so that ratios and logarithms exist.
std::vector<Nanoseconds> run_times_in(const std::string& list) {
  std::vector<Nanoseconds> times;
  for (const std::string_view item : split(list, ',')) {
    if (const auto time = parse_integer<std::int64_t>(item)) {
      times.emplace_back(std::clamp<std::int64_t>(*time, 1, longest_recorded_time.count() / 2));
    }
  }
  return times;
}

TrialStatus trial_status_named(std::string_view name) {
  using enum TrialStatus;
  for (const TrialStatus status : {verified, too_slow, no_host_memory, no_gpu_memory, wrong}) {
    if (name == name_of(status)) {
      return status;
    }
  }
  return failed;
}

SortTrial with_result(SortTrial trial, const Record& record) {
  trial.keys = record.number("keys");
  trial.status = trial_status_named(record.text("status"));
  trial.detail = record.text("detail");
  if (!trial.is_verified()) {
    return trial;
  }
  const auto sorts = run_times_in(record.text("sort"));
  const auto transfers = run_times_in(record.text("transfer"));
  if (sorts.empty() || transfers.size() != sorts.size()) {
    trial.status = TrialStatus::failed;
    trial.detail = "its times are unreadable";
    return trial;
  }
  trial.runs = sorts.size();
  trial.sort = spread_of(sorts);
  trial.transfer = trial.algorithm->is_on_gpu ? spread_of(transfers).median : Nanoseconds{};
  return trial;
}

}  // namespace

std::optional<BenchGpu> read_bench_gpu(std::string_view output) {
  for (const std::string_view line : split_lines(output)) {
    if (const Record record = parse_record(line); record.kind == "gpu") {
      return BenchGpu{.name = record.text("name"),
                      .free_bytes = record.number("free_bytes"),
                      .has_cub = record.number("cub") != 0,
                      .multiprocessors = record.number("multiprocessors"),
                      .has_watchdog = record.number("watchdog") != 0};
    }
  }
  return std::nullopt;
}

void BenchReader::feed(std::string_view bytes) {
  partial_line_ += bytes;
  const std::size_t whole = partial_line_.rfind('\n') + 1;
  for (const std::string_view line :
       split_lines(std::string_view(partial_line_).substr(0, whole))) {
    read_line(line);
  }
  partial_line_.erase(0, whole);
}

void BenchReader::read_line(std::string_view line) {
  const Record record = parse_record(line);
  const auto algorithms = sort_algorithms();
  const SortAlgorithm* algorithm = find_first(
      algorithms, [&](const SortAlgorithm& known) { return known.id == record.text("algorithm"); });
  if (algorithm == nullptr) {
    return;
  }
  const SortTrial trial{.algorithm = algorithm, .size = record.number("size")};
  if (record.kind == "begin") {
    under_way_ = trial;
    on_begin_(trial);
  } else if (record.kind == "result") {
    under_way_.reset();
    finished_.push_back(with_result(trial, record));
  }
}

}  // namespace cuready
