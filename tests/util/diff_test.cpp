#include "util/diff.hpp"

#include <gmock/gmock.h>

#include <random>

#include "support/sandbox.hpp"

namespace cuready {
namespace {

/// Applies the patch with the real program, and compares each file with what it should be.
void expect_git_applies(const std::vector<FileVersions>& files) {
  const test::Sandbox box;
  for (const FileVersions& file : files) {
    if (file.before) {
      box.write("sub/" + std::string(file.path), *file.before);
    }
  }
  box.write("port.patch", unified_diff(files));
  ASSERT_TRUE(box.run({"git", "init", "-q"}).succeeded());
  const Outcome applied = box.run({"git", "-C", "sub", "apply", "../port.patch"});
  ASSERT_TRUE(applied.succeeded()) << applied.err;
  for (const FileVersions& file : files) {
    const std::string path = "sub/" + std::string(file.path);
    ASSERT_EQ(box.exists(path), file.after.has_value()) << path;
    if (file.after) {
      EXPECT_EQ(box.read(path), *file.after) << path;
    }
  }
}

TEST(UnifiedDiff, ShowsThreeLinesAroundAChange) {
  const std::vector<FileVersions> files = {{"f", "1\n2\n3\n4\n5\n6\n", "1\n2\n3\n4\nfive\n6\n"},
                                           {"same", "x\n", "x\n"}};
  EXPECT_EQ(unified_diff(files), "--- a/f\n+++ b/f\n@@ -2,5 +2,5 @@\n 2\n 3\n 4\n-5\n+five\n 6\n");
}

TEST(UnifiedDiff, IsTakenByGitInASubdirectoryForAnyBytesAndNames) {
  expect_git_applies({{"crlf.cu", "a\r\nb\r\n", "a\r\nc\r\n"},
                      {"gains-end", "a\nb", "a\nb\n"},
                      {"no-end", "a\nb", "c\nb"},
                      {"gbk.cu", "// \xB2\xE2\xCA\x5C\nx\n", "// \xB2\xE2\xCA\x5C\ny\n"},
                      {"new/file.h", std::nullopt, "n\n"},
                      {"gone", "g\n", std::nullopt},
                      {"emptied", "e\n", ""},
                      {"a name.cu", "-- a\n", "++ b\n"},
                      {"核 \"q\"\t\\.cu", "a\n", "b\n"},
                      {"ends in space ", "a\n", "b\n"}});
}

TEST(UnifiedDiff, IsTakenByGitForRandomEdits) {
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed)
  std::vector<std::array<std::string, 3>> texts(100);
  std::vector<FileVersions> files;
  for (auto& [path, before, after] : texts) {
    path = std::to_string(files.size());
    for (int line = 0; line < 60; ++line) {
      const std::string text = std::to_string(random() % 8) + '\n';
      before += random() % 12 == 0 ? "" : text;
      after += random() % 12 == 0 ? "" : text;
    }
    files.push_back({path, before, after});
  }
  expect_git_applies(files);
}

TEST(UnifiedDiff, DescribesAnEmptyFileLast) {
  const std::vector<FileVersions> files = {{"empty", std::nullopt, ""}, {"f", "a\n", "b\n"}};
  EXPECT_THAT(unified_diff(files),
              testing::EndsWith("+b\ndiff --git a/empty b/empty\nnew file mode 100644\n"));
}

TEST(ChangedLines, TellWhereALineWent) {
  const auto changes = changed_lines("a\nb\nc\nd\n", "new\na\nB\nc\n");
  EXPECT_EQ(line_after(changes, 1), 2U);
  EXPECT_EQ(line_after(changes, 2), 3U);
  EXPECT_EQ(line_after(changes, 3), 4U);
}

}  // namespace
}  // namespace cuready
