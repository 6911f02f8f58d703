#include "commands/bench/report/report.hpp"

#include <gmock/gmock.h>

#include "util/regex.hpp"
#include "util/text.hpp"

namespace cuready {
namespace {

using testing::HasSubstr;
using testing::Not;

SortTrial sample_trial(std::size_t algorithm, std::uint64_t size, std::int64_t nanoseconds) {
  const Nanoseconds time(nanoseconds);
  return {.algorithm = &sort_algorithms()[algorithm],
          .size = size,
          .keys = size,
          .status = TrialStatus::verified,
          .runs = 3,
          .sort = {time, time, time, 0.01},
          .transfer = sort_algorithms()[algorithm].is_on_gpu ? time : Nanoseconds{}};
}

/// The serial sort is skipped at the larger size, where oddeven is wrong.
Benchmark sample_benchmark() {
  SuiteResult suite{
      .sizes = {1000, 100'000},
      .trials = {sample_trial(0, 1000, 1'000'000), sample_trial(1, 1000, 40'000),
                 sample_trial(3, 1000, 10'000), sample_trial(0, 100'000, 777'000),
                 sample_trial(1, 100'000, 4'000'000), sample_trial(3, 100'000, 777'000)}};
  suite.trials[3].status = TrialStatus::too_slow;
  suite.trials[5].status = TrialStatus::wrong;
  return {.cpu = "=cpu, \"fast\"",
          .compiler = "g++ 12.2.0",
          .gpu = "<GPU> & co",
          .cuda = "13.0.88",
          .suites = {suite}};
}

TEST(BenchReport, TheTableGivesSpeedupsWithAndWithoutTransfer) {
  const std::string text = render_benchmark(sample_benchmark(), {});
  EXPECT_TRUE(Regex(R"(oddeven +10.0 us +1.0% +3 +100x +4.00x +10.0 us +2.00x$)").search(text));
  EXPECT_TRUE(Regex(R"(^100,000 +serial odd-even +skipped: too slow$)").search(text));
  EXPECT_TRUE(Regex(R"(oddeven +WRONG$)").search(text));
  EXPECT_TRUE(Regex(R"(^std::sort +1.00 +1,000 +100,000$)").search(text));
}

TEST(BenchReport, NoFormShowsATimeThatWasNotVerified) {
  const Benchmark benchmark = sample_benchmark();
  for (const std::string& text :
       {render_benchmark(benchmark, {}), json_text(benchmark_fields(benchmark)),
        render_benchmark_csv(benchmark), render_benchmark_plot(benchmark)}) {
    EXPECT_FALSE(Regex(R"(777(000| us))").search(text)) << text;
  }
}

TEST(BenchReport, TheCsvKeepsItsColumnsAndTextStaysText) {
  const std::string csv = render_benchmark_csv(sample_benchmark());
  const auto lines = split_lines(csv);
  ASSERT_EQ(lines.size(), 7U);
  EXPECT_EQ(lines[0],
            "suite,algorithm,size,keys,status,runs,median_ns,min_ns,max_ns,spread,transfer_ns,"
            "speedup_over_serial,speedup_over_std_sort,cpu,compiler,gpu,cuda");
  EXPECT_EQ(lines[5],
            "curves,oddeven,1000,1000,verified,3,10000,10000,10000,0.01,10000,100.0,4.0,"
            "\"'=cpu, \"\"fast\"\"\",g++ 12.2.0,<GPU> & co,13.0.88");
}

TEST(BenchReport, ThePlotIsLogarithmicAndNamesWhatIsMissing) {
  const std::string svg = render_benchmark_plot(sample_benchmark());
  const auto height_of = [&](const std::string& tooltip) {
    const auto marker = Regex(R"(d="M[\d.]+ ([\d.]+)m[^"]*"><title>)" + tooltip).search(svg);
    return std::stod(std::string(marker.value()[1]));
  };
  EXPECT_NEAR(height_of("oddeven at 1,000") - height_of("serial odd-even at 1,000"),
              height_of("std::sort at 1,000") - height_of("std::sort at 100,000"), 0.2);
  EXPECT_THAT(svg, HasSubstr("serial odd-even at 100,000 (skipped: too slow)"));
  EXPECT_THAT(svg, HasSubstr("&lt;GPU&gt; &amp; co"));
  EXPECT_THAT(svg, HasSubstr("prefers-color-scheme: dark"));
}

TEST(BenchReport, APlotOfOnePointOrNoneHasNoUndefinedCoordinate) {
  Benchmark benchmark{.suites = {{.sizes = {1000}, .trials = {sample_trial(1, 1000, 1000)}},
                                 {.suite = Suite::rows, .sizes = {8}}}};
  const std::string svg = render_benchmark_plot(benchmark);
  EXPECT_THAT(svg, HasSubstr("std::sort at 1,000"));
  EXPECT_THAT(svg, Not(testing::AnyOf(HasSubstr("nan"), HasSubstr("inf"))));
}

}  // namespace
}  // namespace cuready
