#include "util/nesting.hpp"

#include <gmock/gmock.h>

#include "support/growth.hpp"
#include "util/toml.hpp"

namespace cuready::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(JsonNesting, IsRefusedJustPastItsLimits) {
  const auto nested = [](std::size_t depth) { return repeated("[", depth) + repeated("]", depth); };
  EXPECT_TRUE(check_json_nesting(nested(deepest_json) + nested(deepest_json)));
  EXPECT_THAT(check_json_nesting("\n" + nested(deepest_json + 1)).error().message,
              StartsWith("2: more than 64 levels"));
  EXPECT_TRUE(check_json_nesting("{" + repeated(R"("a": {"b": 1},)", most_json_keys)));
  EXPECT_FALSE(check_json_nesting("{" + repeated(R"("a": 1,)", most_json_keys + 1)));
}

TEST(JsonNesting, LeavesStringsAlone) {
  EXPECT_TRUE(check_json_nesting(R"(["\\", "\")" + repeated("[:", 2000) + "\"]"));
}

TEST(TomlNesting, AMillionTablesAreRefusedInAnySpelling) {
  const std::string key = repeated("a.", 1'000'000) + "a";
  for (const std::string& text :
       {key + " = 1", "[" + key + "]", "a = {" + key + " = 1}", repeated(R"("a" . )", 1'000'000),
        R"(a = {b = """x"""", )" + key + R"( = "y"})", R"(a = {b = 'x\', )" + key + " = 'y'}",
        "a = " + repeated("[", 1'000'000)}) {
    EXPECT_THAT(parse_toml(text, "f").error().message, StartsWith("f:1: ")) << text.substr(0, 20);
  }
}

TEST(TomlNesting, LeavesStringsAndCommentsAlone) {
  const std::string dots = repeated(".", most_toml_dots + 1);
  EXPECT_TRUE(
      parse_toml("# it's " + dots + "\na = \"\\\"" + dots + "\"\nb = '''\n'" + dots + "'''", "f"));
}

TEST(Toml, AKeyThatIsNoKeyIsAnError) {
  for (const char* text : {"[=]", "[[.a]]", "a = {,}", "a = [}]", "a = 1979-05-27T:"}) {
    EXPECT_THAT(parse_toml(text, "f").error().message, StartsWith("f:1: ")) << text;
  }
}

TEST(Toml, ALetterBeyondAsciiIsNeverWhiteSpace) {
  EXPECT_FALSE(parse_toml("a = 1é", "f"));
  const toml::table table = parse_toml("a = \"\"\"\\\n  яé\"\"\"", "f").value();
  EXPECT_EQ(toml_string(table["a"]), "яé");
}

TEST(Toml, Utf16IsNamed) {
  EXPECT_THAT(parse_toml(std::string("\xFF\xFEv\0=\0", 6), "f").error().message,
              HasSubstr("UTF-16; save it as UTF-8"));
}

}  // namespace
}  // namespace cuready::test
