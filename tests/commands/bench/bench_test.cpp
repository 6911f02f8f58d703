#include "commands/bench/bench.hpp"

#include <gmock/gmock.h>

#include <csignal>

#include "support/memory_console.hpp"
#include "support/memory_host.hpp"
#include "util/lists.hpp"
#include "util/path.hpp"

namespace cuready {
namespace {

using testing::ElementsAre;

std::string bench_result(const std::string& algorithm) {
  return "result\talgorithm=" + algorithm + "\tsize=10\tstatus=verified\tsort=5\ttransfer=1\n";
}

/// A host on which a finished payload behaves as `cpu` or `gpu` say.
class BenchWorkflow : public testing::Test {
 protected:
  BenchWorkflow() {
    for (const char* compiler : {"/bin/g++", "/bin/nvcc"}) {
      host.add_program(compiler, [this](const Command& command) { return compile(command); });
    }
    const Compiler compiler{.path = "/bin/g++", .id = {.version = {12}}, .is_default = true};
    preparation.inventory.compilers = {compiler};
    preparation.inventory.driver.devices = {{.name = "GPU", .arch = {90}}};
    preparation.choice.toolchain = {{.nvcc = "/bin/nvcc", .version = {13, 0}}, compiler, {{90}}};
  }

  Outcome compile(const Command& command) {
    if (cub_is_broken && has(command.words, "payload/bench/cub_sorts.cu") &&
        !has(command.words, "-DBENCH_WITHOUT_CUB")) {
      return {.status = 1, .err = "cub/util_arch.cuh: error"};
    }
    const std::string output = path::join(command.directory, command.words.back());
    host.add_program(output, [this, is_gpu = output.ends_with("gpu")](const Command& run) {
      return run.words.at(1) == "describe" ? described : (is_gpu ? gpu : cpu);
    });
    host.add_file(output, "machine code");
    return {};
  }

  std::vector<std::string> run_for_ids() {
    result = run_benchmark(host, console, preparation, request);
    std::vector<std::string> ids;
    for (const Finding& finding : result.findings) {
      ids.push_back(finding.id);
    }
    return ids;
  }

  const std::vector<SortTrial>& trials() const {
    return result.benchmark.value().suites.at(0).trials;
  }

  test::MemoryHost host;
  test::MemoryConsole console;
  Preparation preparation;
  BenchRequest request{.sizes = {10}};
  bool cub_is_broken = false;
  Outcome described{.out = "gpu\tname=Small\tfree_bytes=67108864\tcub=1\n"};
  Outcome cpu{.out = bench_result("std_sort")};
  Outcome gpu{.out = bench_result("oddeven")};
  BenchResult result;
};

TEST_F(BenchWorkflow, GivesBothProgramsABatchThatFitsTheGpu) {
  request.suites = {Suite::rows};
  EXPECT_THAT(run_for_ids(), ElementsAre());
  EXPECT_EQ(trials().size(), 2U);
  EXPECT_EQ(result.benchmark.value().gpu, "Small");
  EXPECT_THAT(host.commands().back().words, ElementsAre(testing::_, "rows", "1048576", "10"));
}

TEST_F(BenchWorkflow, RunsTheCpuSortsWithoutAToolkit) {
  preparation.choice = {.findings = {{.id = "no-toolkit", .summary = "No toolkit"}}};
  EXPECT_THAT(run_for_ids(), ElementsAre("bench-cpu-only"));
  EXPECT_EQ(result.findings[0].severity, Severity::warning);
  EXPECT_THAT(result.findings[0].evidence, ElementsAre("No toolkit"));
  EXPECT_EQ(trials().size(), 1U);

  preparation.inventory.compilers.clear();
  EXPECT_THAT(run_for_ids(), ElementsAre("bench-no-compiler"));
  EXPECT_FALSE(result.benchmark);
}

TEST_F(BenchWorkflow, GoesOnWithoutACubThatDoesNotCompile) {
  cub_is_broken = true;
  described.out = "gpu\tname=Small\tfree_bytes=67108864\tcub=0\n";
  EXPECT_THAT(run_for_ids(), ElementsAre("bench-without-cub"));
  EXPECT_EQ(trials().size(), 2U);
}

TEST_F(BenchWorkflow, AGpuThatCannotStartIsAnErrorAndIsNotNamedAsMeasured) {
  described = {.status = 1, .err = "cudaMemGetInfo: out of memory\n"};
  EXPECT_THAT(run_for_ids(), ElementsAre("bench-run-failed"));
  EXPECT_THAT(result.findings[0].evidence, ElementsAre("cudaMemGetInfo: out of memory"));
  EXPECT_EQ(result.benchmark.value().gpu, "");
}

TEST_F(BenchWorkflow, ACrashFailsTheTrialUnderWayAndKeepsTheOthers) {
  gpu = {.ending = Ending::signalled,
         .status = SIGSEGV,
         .out = bench_result("oddeven") + "begin\talgorithm=cub_radix\tsize=10\n"};
  EXPECT_THAT(run_for_ids(), ElementsAre("bench-run-failed"));
  EXPECT_EQ(result.findings[0].summary, "CUB radix sort could not run");
  EXPECT_EQ(trials().size(), 3U);
}

TEST_F(BenchWorkflow, AProgramThatSaysNothingIsAnError) {
  gpu = {};
  EXPECT_THAT(run_for_ids(), ElementsAre("bench-run-failed"));
}

TEST_F(BenchWorkflow, CtrlCKeepsWhatWasMeasuredAndStartsNothingMore) {
  cpu.ending = Ending::signalled;
  cpu.status = SIGINT;
  EXPECT_THAT(run_for_ids(), ElementsAre("bench-interrupted"));
  EXPECT_EQ(trials().size(), 1U);
}

}  // namespace
}  // namespace cuready
