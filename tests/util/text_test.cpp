#include "util/text.hpp"

#include <gmock/gmock.h>

#include "util/path.hpp"
#include "util/record.hpp"
#include "util/regex.hpp"

namespace cuready {
namespace {

TEST(Text, LinesEndEitherWay) {
  EXPECT_THAT(split_lines("a\r\n\nb"), testing::ElementsAre("a", "", "b"));
  EXPECT_THAT(split_lines(""), testing::IsEmpty());
}

TEST(Text, PrintableKeepsTextAndNothingThatDrivesATerminal) {
  EXPECT_EQ(printable("中文\té\n"), "中文\té\n");
  EXPECT_EQ(printable("\x1b[2J\r\xC2\x9B|\xC0\xAF|\xE4\xB8"), "�[2J���|��|��");
}

TEST(Text, Wildcards) {
  EXPECT_TRUE(matches_wildcard("lib*.so*", "libcuda.so.1"));
  EXPECT_FALSE(matches_wildcard("a*a", "a"));
}

TEST(Path, IsTextOnEverySystem) {
  EXPECT_EQ(path::normalise("/a/./b//../../.."), "/");
  EXPECT_EQ(path::normalise("../a/../.."), "../..");
  EXPECT_EQ(path::parent("C:/a"), "C:/");
  EXPECT_EQ(path::join("/a", "C:/b"), "C:/b");
  EXPECT_FALSE(path::is_within("/usr/local/cuda-12", "/usr/local/cuda"));
  EXPECT_EQ(path::relative_to("/a/b/c", "/a"), "b/c");
}

TEST(Regex, MatchCoversTheWholeTextAndNamesItsGroups) {
  const Regex pattern(R"((?<word>a|ab)(?<digit>\d)?)");
  EXPECT_EQ(pattern.match("ab").value().named.at("word"), "ab");
  EXPECT_FALSE(pattern.match("ab").value().named.contains("digit"));
  EXPECT_FALSE(pattern.match("abc"));
}

TEST(Regex, SurvivesLongLinesAndRunawayPatterns) {
  EXPECT_TRUE(Regex("^.*b$").search(std::string(1'000'000, 'a') + "b"));
  EXPECT_FALSE(Regex("^(a*)*(b|c)(d|e)$").search(std::string(100, 'a') + "b"));
  EXPECT_FALSE(Regex::compile("("));
}

TEST(Record, UnescapesValues) {
  const Record record = parse_record("kind\ta=x=\\t\\\\n\tn=42");
  EXPECT_EQ(record.text("a"), "x=\t\\n");
  EXPECT_EQ(record.number("n"), 42);
}

}  // namespace
}  // namespace cuready
