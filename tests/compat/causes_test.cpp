#include "compat/causes.hpp"

#include <gmock/gmock.h>

#include "support/machine.hpp"

namespace cuready::test {
namespace {

TEST(Causes, EachHasItsWordsAndReadsWellWithNoValues) {
  ASSERT_FALSE(all_cause_ids().empty());
  for (const std::string& id : all_cause_ids()) {
    EXPECT_NE(load_cause(id).title, "") << id;
    EXPECT_NE(load_cause(id).explanation, "") << id;
    EXPECT_THAT(words_of(make_finding(id)), testing::Not(testing::ContainsRegex("\\{[a-z_]+!?\\}")))
        << id;
  }
}

TEST(Causes, AValueStaysOneWordInACommand) {
  const Finding finding =
      make_finding("compiler-not-installed", {{"compiler", "a'; rm {x} $HOME"}});
  EXPECT_EQ(finding.summary, "The compiler a'; rm {x} $HOME is not installed");
  EXPECT_EQ(finding.fixes.at(0).command,
            R"(cuready toolchain install --compiler 'a'\''; rm {x} $HOME')");
}

}  // namespace
}  // namespace cuready::test
