// Text on narrow terminals, and in scripts that are wider than ASCII.

#include <gmock/gmock.h>

#include "output/report.hpp"

namespace cuready::test {
namespace {

Report compiler_complaint() {
  return {.findings = {{.id = "gcc-too-new",
                        .severity = Severity::error,
                        .summary = "g++ 14 is too new for the CUDA 12.4 that is on PATH",
                        .evidence = {"/a/path/that/is/longer/than/the/line/is/wide says so"},
                        .fixes = {{.summary = "Install g++-13 beside it, which needs no root",
                                   .command = "cuready toolchain install --compiler gcc-13"}}}}};
}

TEST(Terminal, ProseWrapsButPathsAndCommandsStayWhole) {
  EXPECT_EQ(render_remarks(compiler_complaint(), {.columns = 40}),
            "x g++ 14 is too new for the CUDA 12.4\n"
            "  that is on PATH  [gcc-too-new]\n"
            "    /a/path/that/is/longer/than/the/line/is/wide\n"
            "    says so\n"
            "    fix: Install g++-13 beside it, which\n"
            "         needs no root\n"
            "           cuready toolchain install --compiler gcc-13\n");
}

TEST(Terminal, AnIdThatDoesNotFitGoesBelow) {
  EXPECT_THAT(render_remarks(compiler_complaint(), {.columns = 60}),
              testing::StartsWith("x g++ 14 is too new for the CUDA 12.4 that is on PATH\n"
                                  "  [gcc-too-new]\n"));
}

TEST(Terminal, NothingWrapsInAPipe) {
  EXPECT_THAT(render_remarks(compiler_complaint(), {}),
              testing::StartsWith(
                  "x g++ 14 is too new for the CUDA 12.4 that is on PATH  [gcc-too-new]\n"));
}

TEST(Terminal, ChineseTakesTwoColumnsACharacter) {
  EXPECT_EQ(format_table({{"排序", "a"}, {"né", "b"}, {"sorts", "c"}}),
            "排序   a\nné     b\nsorts  c\n");
  EXPECT_EQ(Style{.columns = 20}.wrapped("一二三四五 六七八九十", 0), "一二三四五\n六七八九十");
}

TEST(Terminal, TheFirstFixIsNoAlternative) {
  const Report report{.findings = {{.fixes = {{.summary = "Use CUDA 11", .is_alternative = true},
                                              {.summary = "Wait", .is_alternative = true}}}}};
  EXPECT_THAT(render_remarks(report, {}),
              testing::EndsWith("fix: Use CUDA 11\n    fix: Or wait\n"));
  EXPECT_THAT(render_json(report), testing::HasSubstr("\"Use CUDA 11\""));
}

}  // namespace
}  // namespace cuready::test
