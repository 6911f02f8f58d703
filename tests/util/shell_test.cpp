#include "util/shell.hpp"

#include <gtest/gtest.h>

#include <random>

#include "support/sandbox.hpp"
#include "util/text.hpp"

namespace cuready::test {
namespace {

/// Any bytes but NUL, with the shell's own signs the commonest.
std::string random_shell_word(std::mt19937& random) {
  constexpr std::string_view signs = "'\"\\$`!*?[]{}()<>|&;#~=%,-+ \t\n\ra";
  std::string word;
  for (std::size_t length = random() % 8; length > 0; --length) {
    word += random() % 4 == 0 ? static_cast<char>(1 + (random() % 255))
                              : signs[random() % signs.size()];
  }
  return word;
}

TEST(Shell, AnyWordsComeBackFromARealShell) {
  std::mt19937 random(3);  // NOLINT(bugprone-random-generator-seed)
  std::vector<std::string> words = {"", "a b", "it's", "$HOME `id`", "*", "~", "中\n\\\""};
  while (words.size() < 3000) {
    words.push_back(random_shell_word(random));
  }
  const std::string_view nul("\0", 1);
  const Sandbox box;
  for (const char* shell : {"sh", "bash"}) {
    EXPECT_EQ(box.run({shell, "-c", "printf '%s\\0' " + shell_join(words)}).out,
              join(words, nul).append(nul));
  }
}

TEST(Shell, AFirstWordIsAlwaysTheProgram) {
  Sandbox box;
  box.environment["PATH"] = box.path("bin") + ":/usr/bin:/bin";
  for (const std::string program : {"a=b", "if", "done"}) {
    box.write_script("bin/" + program, "echo \"$1\"");
    EXPECT_EQ(box.run({"sh", "-c", shell_join(std::vector{program, program})}).out, program + "\n");
  }
}

}  // namespace
}  // namespace cuready::test
