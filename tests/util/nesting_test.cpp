#include "util/nesting.hpp"

#include <gmock/gmock.h>

#include "support/growth.hpp"
#include "util/json_parser.hpp"
#include "util/toml.hpp"

namespace cuready::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

TEST(JsonLimits, AreEnforcedJustPastThem) {
  const auto nested = [](std::size_t depth) { return repeated("[", depth) + repeated("]", depth); };
  EXPECT_TRUE(parse_json(nested(deepest_json)));
  EXPECT_THAT(parse_json(nested(deepest_json + 1)).error().message, StartsWith("more than 64 lev"));
  const auto keys = [](std::size_t count) {
    return "{" + repeated(R"("a": {"b": 1},)", count - 1) + R"("z": 1})";
  };
  EXPECT_TRUE(parse_json(keys(most_json_keys)));
  EXPECT_THAT(parse_json(keys(most_json_keys + 1)).error().message, HasSubstr("keys"));
  EXPECT_THAT(parse_json("[1,\n}").error().message, HasSubstr("line 2"));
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
