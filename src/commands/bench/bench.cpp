#include "commands/bench/bench.hpp"

#include <fmt/format.h>

#include <utility>

#include "commands/bench/analysis/sizes.hpp"
#include "commands/bench/programs.hpp"
#include "compat/causes.hpp"
#include "host/interruption.hpp"
#include "util/lists.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

/// Adds the program's trials to `suite`. Returns false if the user stopped it.
bool run_sorts(Host& host, Console& console, const BuiltPayload& program, SuiteResult& suite,
               std::vector<Finding>& findings) {
  Command command{
      .words = {program.path, std::string(name_of(suite.suite)), std::to_string(suite.batch_keys)}};
  for (const std::uint64_t size : suite.sizes) {
    command.words.push_back(std::to_string(size));
  }
  std::uint64_t announced = 0;
  BenchReader reader([&](const SortTrial& trial) {
    if (std::exchange(announced, trial.size) != trial.size) {
      console.progress(fmt::format("Timing {} of size {} on the {}...", name_of(suite.suite),
                                   with_commas(trial.size),
                                   trial.algorithm->is_on_gpu ? "GPU" : "CPU"));
    }
  });
  const Outcome outcome = host.run(command, {.out = [&](auto bytes) { reader.feed(bytes); }});
  append(suite.trials, reader.finished());
  if (was_interrupted(outcome)) {
    findings.push_back(make_finding("bench-interrupted"));
    return false;
  }
  if (auto trial = reader.under_way()) {
    trial->detail = "its program " + outcome.describe();
    suite.trials.push_back(*trial);
  } else if (!outcome.succeeded() || reader.finished().empty()) {
    findings.push_back(make_finding("bench-run-failed", {},
                                    {fmt::format("{} {}", program.path, outcome.describe())}));
    forget_payload(host, program);
  }
  return true;
}

void run_suites(Host& host, Console& console, const BenchPrograms& built,
                const BenchRequest& request, BenchResult& result) {
  const std::uint64_t batch_keys = batch_keys_for(built.gpu);
  for (const Suite kind : request.suites) {
    SuiteResult& suite = result.benchmark->suites.emplace_back(SuiteResult{
        .suite = kind, .sizes = sizes_for(kind, request.sizes), .batch_keys = batch_keys});
    for (const BuiltPayload& program : built.programs) {
      if (!run_sorts(host, console, program, suite, result.findings)) {
        return;
      }
    }
  }
}

}  // namespace

BenchResult run_benchmark(Host& host, Console& console, const Preparation& preparation,
                          const BenchRequest& request) {
  const BenchPrograms built = build_bench_programs(host, console, preparation);
  BenchResult result{.findings = built.findings};
  if (built.programs.empty()) {
    return result;
  }
  result.benchmark = built.machine;
  run_suites(host, console, built, request, result);
  append(result.findings, findings_of(*result.benchmark));
  result.findings = ranked(result.findings);
  return result;
}

}  // namespace cuready
