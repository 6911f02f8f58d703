#include "model/project_config_edit.hpp"

#include <gmock/gmock.h>

#include "support/required.hpp"

namespace cuready {
namespace {

std::string pinned_to_12_9(std::string_view text) {
  return test::required(with_toolchain_pins(text, "cuready.toml", {.cuda = Version{12, 9}}));
}

TEST(ToolchainPins, StartANewFile) {
  const ToolchainRequest pins{.cuda = Version{12, 9},
                              .compiler = CompilerId::parse("gcc-13"),
                              .archs = {{.number = 61}, {.number = 90}}};
  EXPECT_EQ(test::required(with_toolchain_pins("", "cuready.toml", pins)),
            "version = 1\n\n[toolchain]\ncuda = \"12.9\"\ncompiler = \"gcc-13\"\n"
            "arch = [\"sm_61\", \"sm_90\"]\n");
}

TEST(ToolchainPins, ReplaceOnlyTheValue) {
  EXPECT_EQ(pinned_to_12_9("# cuda = \"8\"\n[toolchain] # 工具\ncuda   = 11.8  # for the lab\n"),
            "# cuda = \"8\"\n[toolchain] # 工具\ncuda   = \"12.9\"  # for the lab\n");
  EXPECT_EQ(pinned_to_12_9("[toolchain]\ncuda = '11.8'"), "[toolchain]\ncuda = \"12.9\"");
}

TEST(ToolchainPins, JoinTheirSectionAfterItsLastValue) {
  EXPECT_EQ(pinned_to_12_9("[toolchain]\narch = [\n  75, # T4\n] # ours\n\n# next\n[build]\n"),
            "[toolchain]\narch = [\n  75, # T4\n] # ours\ncuda = \"12.9\"\n\n# next\n[build]\n");
  EXPECT_EQ(pinned_to_12_9("[toolchain]"), "[toolchain]\ncuda = \"12.9\"\n");
}

TEST(ToolchainPins, AddTheSectionAtTheEnd) {
  EXPECT_EQ(pinned_to_12_9("[build]\ncommand = \"make\" # all"),
            "[build]\ncommand = \"make\" # all\n\n[toolchain]\ncuda = \"12.9\"\n");
}

TEST(ToolchainPins, FollowDottedKeysAndInlineTables) {
  EXPECT_EQ(pinned_to_12_9("toolchain.std = 17\n[build]\n"),
            "toolchain.std = 17\ntoolchain.cuda = \"12.9\"\n[build]\n");
  EXPECT_EQ(pinned_to_12_9("toolchain = { std = 17 }\n"),
            "toolchain = { cuda = \"12.9\", std = 17 }\n");
  EXPECT_EQ(pinned_to_12_9("toolchain = {}\n"), "toolchain = { cuda = \"12.9\" }\n");
}

TEST(ToolchainPins, KeepAByteOrderMarkAndCrlf) {
  EXPECT_EQ(pinned_to_12_9("\xEF\xBB\xBFtoolchain.cuda = 11\r\n"),
            "\xEF\xBB\xBFtoolchain.cuda = \"12.9\"\r\n");
  EXPECT_EQ(pinned_to_12_9("[toolchain]\r\nstd = 17\r\n"),
            "[toolchain]\r\nstd = 17\r\ncuda = \"12.9\"\r\n");
}

TEST(ToolchainPins, NameTheLineOfAMistake) {
  const auto result = with_toolchain_pins("[toolchain]\ncdua = 12\n", "cuready.toml", {});
  ASSERT_FALSE(result);
  EXPECT_THAT(result.error().message, testing::StartsWith("cuready.toml:2: "));
}

}  // namespace
}  // namespace cuready
