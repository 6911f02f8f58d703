#include "util/windows_shell.hpp"

#include <gtest/gtest.h>

namespace cuready {
namespace {

std::string joined(const std::vector<std::string>& words) {
  return windows_join(words);
}

TEST(WindowsJoin, DoublesOnlyTheBackslashesBeforeAQuote) {
  EXPECT_EQ(joined({"a b c", "d", "e"}), R"("a b c" d e)");
  EXPECT_EQ(joined({R"(ab"c)", "\\", "d"}), R"("ab\"c" \ d)");
  EXPECT_EQ(joined({R"(a\\\b)", "de fg"}), R"(a\\\b "de fg")");
  EXPECT_EQ(joined({R"(a\"b)"}), R"("a\\\"b")");
  EXPECT_EQ(joined({R"(C:\a b\)", ""}), R"("C:\a b\\" "")");
}

TEST(CmdQuote, LeavesNothingForCmdToActOn) {
  EXPECT_EQ(cmd_quote(R"(C:\plain-1.txt)"), R"(C:\plain-1.txt)");
  EXPECT_EQ(cmd_quote("a=b"), R"("a=b")");
  EXPECT_EQ(cmd_quote(R"(" & echo ")"), R"(""" & echo """)");
  EXPECT_EQ(cmd_quote("%PATH%"), R"("%CUREADY_PERCENT%PATH%CUREADY_PERCENT%")");
  EXPECT_EQ(cmd_quote(""), R"("")");
}

}  // namespace
}  // namespace cuready
