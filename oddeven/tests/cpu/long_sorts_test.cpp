// What the property tests cannot show of long sorts on the emulator: its blocks never overlap, a
// complete radix sort hides a prefix sort's mistakes, and a right result says nothing of the work.

#include <cuda_runtime.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "oddeven/oddeven.cuh"
#include "support/cases.hpp"
#include "support/keys.hpp"
#include "support/trial.hpp"

namespace oddeven_test {
namespace {

using detail::RadixPlan;
using detail::RadixStage;

TEST(LookBack, SumsCountsBackToTheNearestTotalInEveryPass) {
  constexpr std::size_t tiles = 23;
  constexpr std::size_t overshoot = 4;
  std::vector<unsigned> words((overshoot + tiles) * detail::radix_bins);
  for (int pass = 0; pass < 6; ++pass) {
    const auto look_back = [&](std::size_t tile) {
      return detail::LookBack(&words[(overshoot + tile) * detail::radix_bins], tile == 0, pass);
    };
    const auto total_before = [](std::size_t tile) {
      return static_cast<unsigned>(tile * (tile + 1) / 2);
    };
    for (std::size_t tile = 0; tile < tiles; ++tile) {
      look_back(tile).publish_count(static_cast<unsigned>(tile + 1));
    }
    for (std::size_t turn = 1; turn <= tiles; ++turn) {
      const std::size_t tile = turn * 17 % tiles;
      EXPECT_EQ(look_back(tile).sum_earlier<overshoot>(), total_before(tile));
      look_back(tile).publish_total(total_before(tile + 1));
    }
  }
}

/// Follows the keys from buffer to buffer through the steps of a plan.
struct Journey {
  bool in_output;
  int passes = 0;

  /// Returns the digits that the stage sorted by.
  unsigned run(const RadixPlan& plan, RadixStage stage, int launches) {
    unsigned digits = 0;
    for (int pass = 0; pass < launches; ++pass) {
      const detail::RadixStep step = plan.step(stage, pass);
      if (step.has_work) {
        EXPECT_EQ(step.reads_input, passes == 0);
        EXPECT_TRUE(step.writes_output != in_output || (passes == 0 && !in_output));
        EXPECT_EQ(step.earlier_passes, passes++);
        EXPECT_LT(digits, 2U << step.digit) << "a lower digit follows a higher one";
        digits |= 1U << step.digit;
        in_output = step.writes_output;
      }
    }
    return digits;
  }
};

void check_plan(const detail::Survey& survey, bool in_place) {
  const RadixPlan plan(survey, in_place);
  Journey journey{in_place};
  const unsigned prefix = journey.run(plan, RadixStage::prefix, detail::most_prefix_passes);
  if (prefix != 0) {
    EXPECT_EQ(prefix, survey.varying_digits & ~0U << plan.prefix_shift() / detail::radix_bits);
    EXPECT_FALSE(journey.in_output);
    journey.in_output = true;
  }
  const bool settled = prefix != 0 && survey.unsettled == 0;
  EXPECT_EQ(journey.run(plan, RadixStage::complete, 8),
            settled ? 0 : std::max(survey.varying_digits, 1U));
  EXPECT_TRUE(journey.in_output);
}

TEST(RadixPlan, EveryPlanSortsEachVaryingDigitAndEndsInTheOutput) {
  for (unsigned varying = 0; varying < 256; ++varying) {
    for (unsigned lowest = 0; lowest <= 8; ++lowest) {
      for (const unsigned unsettled : {0U, 1U}) {
        check_plan({varying, 0xffU << lowest & 0xffU, unsettled}, false);
        check_plan({varying, 0xffU << lowest & 0xffU, unsettled}, true);
      }
    }
  }
}

TEST(Settling, SortsSmallGroupsAndReportsALargeOneThatIsOutOfOrder) {
  using Near = detail::Neighbourhood<std::uint64_t>;
  for (const int size : {1, 2, 64, 65, 200}) {
    Near near{};
    const int count = 3 * size;
    for (int slot = 0; slot < count; ++slot) {
      near.ranks[slot] = static_cast<std::uint64_t>(slot / size * 256 + size - slot % size);
    }
    unsigned unsettled = 0;
    const bool small = size <= Near::largest_group;
    for (int slot = 0; slot < count; ++slot) {
      const int mirrored = slot / size * size + size - 1 - slot % size;
      EXPECT_EQ(near.settled_slot(slot, count, 8, unsettled), small ? mirrored : slot);
    }
    EXPECT_EQ(unsettled == 0, small) << size;
  }
}

TEST(RadixSort, TakesLongRowsOnlyWhereItsTileFitsTheDevice) {
  Trial<Int16Descending> trial({true, true, false}, Distribution::uniform, 1);
  const emulator::ScopedDevice device({});
  trial.sort_rows(2, 17000);
  // Two kernels survey the keys, and each byte takes a pass.
  EXPECT_EQ(emulator::device().launches, 4);
  emulator::device() = {1, 48 << 10};
  trial.sort_rows(1, 17000);
}

TEST(RadixSort, TakesTilesOfLargeBlocks) {
  using Tuning = detail::RadixShape<std::uint8_t, std::uint8_t>::Tuning;
  const emulator::ScopedDevice device({1});
  Trial<Uint8PairsDescending>({false, true, true}, Distribution::uniform, 1)
      .sort_rows(1,
                 Tuning::least_large_tiles * Tuning::resident_threads * Tuning::thread_items + 9);
}

TEST(StableWithoutWorkspace, LaunchesGrowAsTheSquareOfTheLogarithm) {
  const emulator::ScopedDevice device({1, 48 << 10});
  std::vector<std::uint32_t> keys(1U << 16U, 5);
  ASSERT_EQ(oddeven::sort(keys.data(), keys.data(), keys.size(), {}, nullptr,
                          oddeven::stable(ByResidue{})),
            cudaSuccess);
  // The tiles of 2^12 take one. Doubling to 2^n takes one for each size of part down to 2^11.
  EXPECT_EQ(emulator::device().launches, 1 + 3 + 4 + 5 + 6);
}

}  // namespace
}  // namespace oddeven_test
