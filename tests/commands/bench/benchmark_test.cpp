#include "commands/bench/analysis/benchmark.hpp"

#include <gmock/gmock.h>

#include "commands/bench/analysis/reader.hpp"
#include "commands/bench/analysis/sizes.hpp"
#include "support/locations.hpp"
#include "support/required.hpp"
#include "support/sandbox.hpp"

namespace cuready {
namespace {

using testing::ElementsAre;

SortTrial trial_taking(std::size_t algorithm, std::uint64_t size, std::int64_t nanoseconds) {
  return {.algorithm = &sort_algorithms()[algorithm],
          .size = size,
          .status = TrialStatus::verified,
          .sort = {.median = Nanoseconds(nanoseconds)}};
}

std::vector<SortTrial> trials_in(std::string_view output) {
  BenchReader reader([](const SortTrial&) {});
  for (const char byte : output) {
    reader.feed({&byte, 1});
  }
  return reader.finished();
}

TEST(BenchSizes, ReadsTheWaysThatPeopleWriteThem) {
  EXPECT_THAT(test::required(parse_bench_sizes("1e3, 2.5E5,2^20,7,1.1e2,0.5e1,1e+06")),
              ElementsAre(1000, 250'000, 1'048'576, 7, 110, 5, 1'000'000));
}

TEST(BenchSizes, RefusesWhatIsNoWholeNumberOfKeys) {
  for (const char* text : {"", "0", "-5", "1.5", "1e-3", "banana", "1e3,,1e4", "1,000", "nan",
                           "3e9", "1e99", "2^31", "1e3 1e4"}) {
    const auto sizes = parse_bench_sizes(text);
    ASSERT_FALSE(sizes) << text;
    EXPECT_EQ(sizes.error().kind, ErrorKind::usage);
  }
}

TEST(BenchSizes, AreSortedAndFitTheGpu) {
  EXPECT_THAT(sizes_for(Suite::rows, {30, 10, 30}), ElementsAre(10, 30));
  EXPECT_EQ(batch_keys_for(BenchGpu{.free_bytes = std::uint64_t{80} << 30U}), 1U << 24U);
  EXPECT_EQ(batch_keys_for(BenchGpu{.free_bytes = std::uint64_t{300} << 20U}), 1U << 22U);
}

TEST(BenchSizes, ShrinkWithTheMultiprocessorsUnderAWatchdog) {
  BenchGpu gpu{.free_bytes = std::uint64_t{1} << 30U, .multiprocessors = 1, .has_watchdog = true};
  EXPECT_EQ(batch_keys_for(gpu), 1U << 18U);
  gpu.multiprocessors = 8;
  EXPECT_EQ(batch_keys_for(gpu), 1U << 21U);
  gpu.multiprocessors = 128;
  EXPECT_EQ(batch_keys_for(gpu), 1U << 24U);
}

TEST(Spread, IsNotMovedByOneOutlier) {
  const Spread spread = spread_of(
      {Nanoseconds(110), Nanoseconds(9000), Nanoseconds(90), Nanoseconds(100), Nanoseconds(80)});
  EXPECT_EQ(spread.median.count(), 100);
  EXPECT_EQ(spread.greatest.count(), 9000);
  EXPECT_DOUBLE_EQ(spread.deviation.value(), 0.1);
  EXPECT_FALSE(spread_of({Nanoseconds(5)}).deviation);
}

TEST(SuiteResult, FitsAndComparesOnlyWhatWasVerified) {
  SuiteResult suite{
      .sizes = {10, 100, 1000},
      .trials = {trial_taking(0, 10, 300), trial_taking(0, 100, 30'000), trial_taking(0, 1000, 1),
                 trial_taking(3, 100, 100), trial_taking(1, 1000, 5)}};
  suite.trials[2].status = TrialStatus::wrong;
  suite.trials[3].transfer = Nanoseconds(200);
  EXPECT_NEAR(suite.exponent("serial_odd_even").value(), 2, 1e-9);
  EXPECT_FALSE(suite.exponent("oddeven"));
  EXPECT_EQ(suite.speedup(suite.trials[3], "serial_odd_even"), 300);
  EXPECT_EQ(suite.speedup(suite.trials[3], "serial_odd_even", true), 100);
  EXPECT_FALSE(suite.speedup(suite.trials[4], "serial_odd_even"));
}

TEST(BenchReader, ReadsARealRunAByteAtATime) {
  const std::string output =
      test::read_text(test::source_path("tests/commands/bench/fixtures/h100_curves.txt"));
  EXPECT_EQ(read_bench_gpu(output).value().name, "NVIDIA H100 80GB HBM3");
  const SuiteResult suite{.sizes = {1000, 10'000, 100'000}, .trials = trials_in(output)};
  ASSERT_EQ(suite.curve("oddeven").size(), 3U);
  EXPECT_EQ(suite.find("gpu_odd_even", 100'000)->sort.median.count(), 353'296'936);
  EXPECT_EQ(suite.find("gpu_odd_even", 100'000)->transfer.count(), 164'638);
  EXPECT_NEAR(suite.exponent("gpu_odd_even").value(), 1, 0.02);
}

TEST(BenchReader, AWrongOrUnreadableResultHasNoTimeAndIsAnError) {
  const auto trials = trials_in(
      "result\talgorithm=oddeven\tsize=5\tstatus=wrong\tsort=1\ttransfer=1\tdetail=oops\r\n"
      "result\talgorithm=std_sort\tsize=5\tstatus=verified\tsort=\n");
  ASSERT_EQ(trials.size(), 2U);
  EXPECT_EQ(trials[0].runs, 0U);
  const auto findings = findings_of(Benchmark{.suites = {{.trials = trials}}});
  ASSERT_EQ(findings.size(), 2U);
  EXPECT_EQ(findings[0].summary, "std::sort could not run");
  EXPECT_EQ(findings[1].summary, "oddeven gave a wrong result");
  EXPECT_THAT(findings[1].evidence, ElementsAre("curves, size 5: oops"));
}

}  // namespace
}  // namespace cuready
