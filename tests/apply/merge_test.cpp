#include "apply/merge.hpp"

#include <gtest/gtest.h>

#include "apply/startup_block.hpp"

namespace cuready {
namespace {

TEST(Merge, TakesChangesToDifferentLinesFromBothSides) {
  EXPECT_EQ(merge_lines("a\nb\nc\n", "A\nb\nc\n", "a\nB\nc\nd\n"), "A\nB\nc\nd\n");
  EXPECT_EQ(merge_lines("a\r\nb\r\n", "0\r\na\r\nb\r\n", "A\r\nb\r\n"), "0\r\nA\r\nb\r\n");
  EXPECT_EQ(merge_lines("a\nb\nc\n", "A\nb\nc\n", "A\nb\n"), "A\nb\n");
}

TEST(Merge, NeverJoinsTwoLines) {
  EXPECT_EQ(merge_lines("a\nb\n", "a\nb\nmine\n", "a"), "a\nmine\n");
}

TEST(Merge, GivesUpWhereBothSidesChangeOnePlace) {
  EXPECT_EQ(merge_lines("a\nb\n", "a\nB\n", "a\n"), std::nullopt);
  EXPECT_EQ(merge_lines("a\n", "a\nb\n", "a\nc\n"), std::nullopt);
  EXPECT_EQ(merge_lines("a\nb\nc\n", "a\nb\nmine\nc\n", "a\n"), std::nullopt);
}

TEST(StartupBlock, GoesWhereverItHasMovedAndGivesWayToAnEarlierOne) {
  const std::string block = "# >>> cuready >>>\r\nnew\r\n# <<< cuready <<<\r\n";
  EXPECT_EQ(startup_block_in(block), "new\n");
  EXPECT_EQ(startup_block_in(block + block), std::nullopt);
  EXPECT_EQ(with_startup_block_of(block + "a\r\n", "a\n"), "a\r\n");
  EXPECT_EQ(with_startup_block_of("a\n\n" + block + "b\n", "a\n"), "a\nb\n");
  const std::string earlier = "# >>> cuready >>>\nold\n# <<< cuready <<<\n";
  EXPECT_EQ(with_startup_block_of("a\n" + block + "b\n", earlier), "a\n" + earlier + "b\n");
}

}  // namespace
}  // namespace cuready
