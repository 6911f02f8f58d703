// What the payloads report: the proof, the benchmark and the profiler.

#include "commands/bench/analysis/reader.hpp"
#include "commands/bench/analysis/sizes.hpp"
#include "commands/bench/report/report.hpp"
#include "commands/check/proof.hpp"
#include "commands/check/report/report.hpp"
#include "commands/profile/report/report.hpp"
#include "commands/profile/report/trace.hpp"
#include "fuzz/target.hpp"
#include "observe/analysis/profile_findings.hpp"
#include "observe/analysis/profile_reader.hpp"
#include "support/memory_host.hpp"
#include "util/text.hpp"

namespace cuready::fuzz {
namespace {

void fuzz_proof(std::string_view output) {
  test::MemoryHost host;
  host.add_program("/proof", [&](const Command&) { return Outcome{.out = std::string(output)}; });
  const GpuProof proof = run_proof(host, "/proof", {.name = "GPU", .arch = {90}});
  require(proof.failure.has_value(), "output that ignores the challenge is no proof");
  require_printable(check_report({.gpus = {proof}}, {}));
}

Inputs proof_outputs() {
  return {
      "passed\tstage=hello\tresponse=1\ttext=Hello\n"
      "passed\tstage=bandwidth\tbytes=64\tto_device_ns=9\ton_device_ns=2\tto_host_ns=9\n"
      "passed\tstage=sort\tkeys=1000\tlength=1000\tns=50\n"
      "failed\tstage=rows\treason=out of memory\tcuda_error=2\n"};
}

void fuzz_bench(std::string_view output) {
  BenchReader reader([](const SortTrial&) {});
  reader.feed(output);
  const Benchmark benchmark{.gpu = read_bench_gpu(output).value_or(BenchGpu()).name,
                            .suites = {{.sizes = {1, 1000, 10000}, .trials = reader.finished()}}};
  require_printable({.body = render_benchmark(benchmark, {}),
                     .findings = findings_of(benchmark),
                     .fields = benchmark_fields(benchmark)});
  render_benchmark_csv(benchmark);
  const std::string plot = render_benchmark_plot(benchmark);
  require(!contains(plot, "\"nan") && !contains(plot, "\"-nan") && !contains(plot, "\"inf"),
          "a plot's coordinates are numbers");
}

void fuzz_profile(std::string_view text) {
  auto process = read_process_totals(text);
  if (!process) {
    return;
  }
  process->spans = read_process_spans(text);
  const Profile profile = combine_processes(
      {*process, *process}, {.wall = std::chrono::seconds(2), .ended = process->saved});
  require_printable({.body = render_profile(profile, {}),
                     .findings = findings_of(profile),
                     .fields = profile_fields(profile)});
  require(Json::accept(render_trace(profile)), "a trace is valid JSON");
}

/// One input holds both a process's totals and its spans.
Inputs profiles() {
  Inputs inputs = fixtures("observe/fixtures", {"*.totals"});
  inputs.push_back(inputs.front() +
                   fixtures("observe/fixtures", {"*.spans"}).at(0).substr(0, 2000));
  return inputs;
}

}  // namespace

Targets measurement_targets() {
  return {
      {"proof", fuzz_proof, proof_outputs, 200},
      {"bench", fuzz_bench, [] { return fixtures("commands/bench/fixtures", {"*_curves.txt"}); },
       100},
      {"profile", fuzz_profile, profiles, 100},
  };
}

}  // namespace cuready::fuzz
