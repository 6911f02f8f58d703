// The benchmark's harness, with sorts that misbehave.
#include "bench/trial.hpp"

#include <gtest/gtest.h>

#include <set>
#include <thread>
#include <utility>

namespace bench {
namespace {

Timing honest_sort(const Problem& problem, std::vector<Key>& output) {
  output = problem.keys();
  for (std::size_t i = 0; i < problem.segments(); ++i) {
    std::sort(output.begin() + problem.offsets()[i], output.begin() + problem.offsets()[i + 1]);
  }
  return {1000, 0};
}

std::vector<Timing> measure_with(const Contender& contender, const Case& shape) {
  Problems problems;
  return Trial(contender, {.enough = Seconds(60)}).measure(shape, problems);
}

TEST(Problem, RowsAreWholeAndSegmentsCoverEveryKey) {
  const Problem rows({Suite::rows, 300, 1000}, 0);
  EXPECT_EQ(rows.offsets(), (std::vector<Offset>{0, 300, 600, 900}));
  const Problem ragged({Suite::segments, 5, 1000}, 0);
  std::set<Offset> lengths;
  for (std::size_t i = 0; i < ragged.segments(); ++i) {
    lengths.insert(ragged.offsets()[i + 1] - ragged.offsets()[i]);
  }
  EXPECT_EQ(lengths, (std::set<Offset>{1, 2, 3, 4, 5}));
  EXPECT_EQ(ragged.offsets().back(), 1000);
  EXPECT_EQ(Problem({Suite::rows, 2000, 1000}, 0).offsets(), (std::vector<Offset>{0, 2000}));
}

TEST(Trial, WarmsUpAndGivesEachRunNewUnsortedKeys) {
  std::set<std::vector<Key>> inputs;
  const auto watched = [&](const Problem& problem, std::vector<Key>& output) {
    EXPECT_FALSE(std::ranges::is_sorted(problem.keys()));
    inputs.insert(problem.keys());
    return honest_sort(problem, output);
  };
  EXPECT_EQ(measure_with({"watched", watched}, {Suite::curves, 100, 0}).size(), 21U);
  EXPECT_EQ(inputs.size(), 22U);
}

TEST(Trial, RejectsOutputThatIsInOrderButIsNotTheInput) {
  const auto idle = [](const Problem&, std::vector<Key>&) { return Timing{1, 0}; };
  EXPECT_THROW(measure_with({"idle", idle}, {Suite::curves, 100, 0}), WrongOutput);
}

TEST(Trial, RejectsASortThatIgnoresSegments) {
  const auto whole = [](const Problem& problem, std::vector<Key>& output) {
    output = problem.keys();
    std::ranges::sort(output);
    return Timing{1, 0};
  };
  EXPECT_THROW(measure_with({"whole", whole}, {Suite::segments, 10, 100}), WrongOutput);
  EXPECT_EQ(measure_with({"honest", honest_sort}, {Suite::segments, 10, 100}).size(), 21U);
}

TEST(Trial, RejectsASortThatIsWrongInOneLateRun) {
  int runs = 0;
  const auto flaky = [&](const Problem& problem, std::vector<Key>& output) {
    honest_sort(problem, output);
    output.back() ^= static_cast<int>(++runs == 15);
    return Timing{1, 0};
  };
  EXPECT_THROW(measure_with({"flaky", flaky}, {Suite::curves, 100, 0}), WrongOutput);
}

TEST(Trial, MakesAVerySlowRunOnce) {
  const auto slow = [](const Problem& problem, std::vector<Key>& output) {
    honest_sort(problem, output);
    return Timing{6'000'000'000, 0};
  };
  EXPECT_EQ(measure_with({"slow", slow}, {Suite::curves, 100, 0}).size(), 1U);
}

TEST(Trial, DoesNotTakeOneStallForASlowSort) {
  bool has_stalled = false;
  const auto stalling = [&](const Problem& problem, std::vector<Key>& output) {
    if (problem.keys().size() > 1 && !std::exchange(has_stalled, true)) {
      std::this_thread::sleep_for(std::chrono::milliseconds(300));
    }
    return honest_sort(problem, output);
  };
  Problems problems;
  EXPECT_TRUE(
      Trial({"stalling", stalling}, {}).is_affordable({Suite::curves, 200'000, 0}, problems));
}

TEST(Trial, SkipsAHopelessSizeAfterOnlySmallRuns) {
  std::size_t largest = 0;
  const auto quadratic = [&](const Problem& problem, std::vector<Key>& output) {
    const std::size_t keys = problem.keys().size();
    largest = std::max(largest, keys);
    std::this_thread::sleep_for(std::chrono::nanoseconds(keys * keys));
    return honest_sort(problem, output);
  };
  Problems problems;
  Trial trial({"quadratic", quadratic, 2}, {.longest_pilot = Seconds(0.05)});
  EXPECT_TRUE(trial.is_affordable({Suite::curves, 2000, 0}, problems));
  EXPECT_FALSE(trial.is_affordable({Suite::curves, 1'000'000, 0}, problems));
  EXPECT_LT(largest, 10'000U);
}

}  // namespace
}  // namespace bench
