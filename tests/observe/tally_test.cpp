// The profiler's own bookkeeping, which needs no CUDA, read back as cuready reads it.
#include "profile/tally.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "observe/analysis/profile_reader.hpp"
#include "support/required.hpp"

namespace cuready {
namespace {

ProcessProfile read_back(profiler::Tally& tally) {
  return test::required(read_process_totals("process\tversion=1\n" + tally.totals()));
}

TEST(BusyTime, EqualsACountOfInstantsWhileIntervalsComeRoughlyInOrder) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): a test must repeat.
  profiler::BusyTime busy(64);
  std::vector<bool> covered(110'000);
  for (std::uint64_t now = 0; now < 100'000; now += 20) {
    const std::uint64_t start = now + random() % 200;
    const std::uint64_t end = start + random() % 30;
    busy.add({start, end});
    std::fill(covered.begin() + start, covered.begin() + end, true);
    ASSERT_LT(busy.intervals_held(), 64U);
  }
  EXPECT_EQ(busy.total(), std::ranges::count(covered, true));
}

TEST(BusyTime, AVeryLateIntervalCountsAndNeverExceedsTheTimeThatPassed) {
  profiler::BusyTime busy(8);
  for (std::uint64_t start = 100; start < 1100; start += 10) {
    busy.add({start, start + 1});
  }
  busy.add({102, 105});
  EXPECT_EQ(busy.total(), 103U);
  busy.add({50, 2000});
  EXPECT_EQ(busy.total(), 1950U);
}

TEST(Tally, GivesEachInstantToOneLayer) {
  profiler::Tally tally(0);
  tally.add(profiler::Call{.function = "cudaMemcpy", .time = {100, 1000}, .startup = 200});
  tally.add_startup({.function = "cuDevicePrimaryCtxRetain", .time = {100, 300}});
  tally.add(profiler::CopyRun{.kind = "host_to_device", .bytes = 8, .time = {400, 600}});
  tally.add(profiler::KernelRun{.name = "a", .time = {550, 800}});
  tally.add(profiler::KernelRun{.name = "b", .time = {700, 900}});
  const ProcessProfile process = read_back(tally);
  EXPECT_EQ(process.busy.kernels.count(), 350);
  EXPECT_EQ(process.busy.copies.count(), 150);
  EXPECT_EQ(process.busy.startup.count(), 200);
  EXPECT_EQ(process.busy.calls.count(), 200);
  EXPECT_EQ(process.busy.gpu_span.count(), 500);
  EXPECT_EQ(process.calls.at(0).total.count(), 700);
}

TEST(Tally, WorkWithoutAnEndIsCountedAndNotTimed) {
  profiler::Tally tally(0);
  tally.add(profiler::KernelRun{.name = "k", .time = {500, 0}});
  tally.add(profiler::KernelRun{.name = "k", .time = {0, 0}});
  const ProcessProfile process = read_back(tally);
  EXPECT_EQ(process.unfinished, 2U);
  EXPECT_TRUE(process.kernels.empty());
}

TEST(Tally, KeepsEveryCountWhenNamesAndShapesNeverRepeat) {
  constexpr std::uint64_t events = 10'000;
  profiler::Tally tally(0);
  for (std::uint64_t i = 1; i <= events; ++i) {
    const std::string name = "k" + std::to_string(i);
    tally.add(profiler::KernelRun{.name = name.c_str(), .time = {i, i + 1}});
    tally.add(profiler::FailedCall{.function = "cudaLaunchKernel",
                                   .code = 1,
                                   .is_launch = true,
                                   .kernel = i % 2 == 0 ? name : "same",
                                   .shape = {.grid = {1, 1, 1}, .block = {i, 1, 1}}});
  }
  const ProcessProfile process = read_back(tally);
  const auto count_in = [](const auto& totals) {
    std::uint64_t sum = 0;
    for (const auto& total : totals) {
      sum += total.count;
    }
    return sum;
  };
  EXPECT_EQ(count_in(process.kernels), events);
  EXPECT_EQ(count_in(process.failures), events);
  EXPECT_EQ(process.kernels.size(), profiler::Tally::most_kernels + 1);
  EXPECT_EQ(process.failures.size(), profiler::Tally::most_failures + 1);
}

TEST(Tally, KeepsOnlyTheFirstSpansAndHandsEachOverOnce) {
  profiler::Tally tally(2);
  for (std::uint64_t start = 1; start <= 3; ++start) {
    tally.add(profiler::KernelRun{.name = "odd\tname\n", .time = {start, 10}, .place = {1, 7}});
  }
  const std::string text = tally.take_spans();
  const std::vector<Span> spans = read_process_spans(text);
  ASSERT_EQ(spans.size(), 2U);
  EXPECT_TRUE(spans[1].name.starts_with("odd"));
  EXPECT_EQ(spans[1].start.count(), 2);
  EXPECT_EQ(spans[1].lane, 7U);
  EXPECT_EQ(tally.take_spans(), "");
  EXPECT_EQ(read_back(tally).events, 3U);
  EXPECT_EQ(read_process_spans(text.substr(0, text.size() - 5)).size(), 1U);
}

}  // namespace
}  // namespace cuready
