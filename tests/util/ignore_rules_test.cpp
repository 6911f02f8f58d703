#include "util/ignore_rules.hpp"

#include <gmock/gmock.h>

#include "support/sandbox.hpp"
#include "util/text.hpp"

namespace cuready::test {
namespace {

/// As git decides: a file in an ignored directory cannot be taken back.
bool is_ignored_with_parents(const IgnoreRules& rules, const std::string& path) {
  for (std::size_t end = path.find('/'); end != std::string::npos; end = path.find('/', end + 1)) {
    if (rules.ignores(path.substr(0, end), true).value_or(false)) {
      return true;
    }
  }
  return rules.ignores(path, false).value_or(false);
}

TEST(IgnoreRules, AgreeWithGit) {
  const Sandbox box;
  ASSERT_TRUE(box.run({"git", "init", "-q"}).succeeded());
  const std::vector<std::string> files = {
      "!x",      "#x",    "A1.o", "a b ",    "a.o",         "a/b/c/keep.o", "a/b/x.c",
      "a/build", "a/x.c", "b]",   "build/x", "doc/a/b.txt", "doc/b.txt",    "x.c"};
  for (const std::string& file : files) {
    box.write(file, "");
  }
  for (const std::string text : {"*.o",
                                 "*.o\n!keep.o",
                                 "build",
                                 "build/",
                                 "/x.c",
                                 "a/x.c",
                                 "a/*.c",
                                 "a/**/x.c",
                                 "**/b",
                                 "a/**",
                                 "doc/*\n!doc/a",
                                 "a/\n!a/x.c",
                                 "*\n!*/\n!*.c",
                                 "#x",
                                 "\\#x\n\\!x",
                                 "a b\\ ",
                                 "x.c  ",
                                 "?.[co]",
                                 "[!a-z]*",
                                 "[[:upper:]][[:digit:]].o",
                                 "b[]]",
                                 "[a",
                                 "a**c",
                                 "**",
                                 "x.c/",
                                 "/",
                                 "!",
                                 "\xEF\xBB\xBFx.c\r\n*.txt\r\n",
                                 "*a*a*a*a*a*a*b"}) {
    box.write(".gitignore", text);
    const std::string listed = box.run({"git", "ls-files", "-z", "-o", "--exclude-standard"}).out;
    const IgnoreRules rules(text);
    for (const std::string& file : files) {
      EXPECT_NE(is_ignored_with_parents(rules, file), contains('\0' + listed, '\0' + file + '\0'))
          << file << " under " << text;
    }
  }
}

}  // namespace
}  // namespace cuready::test
