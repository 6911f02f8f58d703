#include "util/marked_block.hpp"

#include <gmock/gmock.h>

#include "support/required.hpp"

namespace cuready {
namespace {

Result<std::string> marked(std::string_view text) {
  return with_marked_block(text, "rc", {.opening = "# >", .closing = "# <"}, "new\n");
}

TEST(MarkedBlock, GoesAtTheEndOfAFileThatHasNone) {
  EXPECT_EQ(test::required(marked("")), "# >\nnew\n# <\n");
  EXPECT_EQ(test::required(marked("mine\n")), "mine\n\n# >\nnew\n# <\n");
  EXPECT_EQ(test::required(marked("no line end")), "no line end\n\n# >\nnew\n# <\n");
}

TEST(MarkedBlock, ReplacesTheFirstAndDropsTheRest) {
  EXPECT_EQ(test::required(marked("a\n# >\nold\n# <\nb\n# >\nolder\n# <")),
            "a\n# >\nnew\n# <\nb\n");
}

TEST(MarkedBlock, KeepsAByteOrderMarkAndOtherLinesEnds) {
  EXPECT_EQ(test::required(marked("\xEF\xBB\xBF# >\r\nold\r\n# <\r\nmine\r\n")),
            "\xEF\xBB\xBF# >\nnew\n# <\nmine\r\n");
}

TEST(MarkedBlock, RefusesToGuessWhereABlockEnds) {
  for (const char* text : {"a\n# >\nmine\n", "a\n# <\n", "a\n# >\nmine\n# >\nold\n# <\n"}) {
    const auto result = marked(text);
    ASSERT_FALSE(result) << text;
    EXPECT_THAT(result.error().message, testing::StartsWith("rc:2: "));
  }
}

}  // namespace
}  // namespace cuready
