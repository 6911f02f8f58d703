#include <gmock/gmock.h>

#include <array>
#include <random>

#include "commands/port/build_rules/project_names.hpp"
#include "commands/port/engine/engine.hpp"
#include "project/build_files/build_index.hpp"

namespace cuready::port::build {
namespace {

using testing::ElementsAre;

/// Text made of what the five languages give meaning to, in any order.
std::string build_file_noise(std::mt19937& random) {
  constexpr auto parts = std::to_array<std::string_view>({"\n",
                                                          "\r\n",
                                                          "\t",
                                                          " ",
                                                          "\\",
                                                          "\\\n",
                                                          "\"",
                                                          "'",
                                                          "'''",
                                                          "#",
                                                          "$(",
                                                          "${",
                                                          "$(if ",
                                                          "(",
                                                          ")",
                                                          "[",
                                                          "[[",
                                                          "]]",
                                                          ",",
                                                          ";",
                                                          ":",
                                                          "=",
                                                          "+=",
                                                          "<",
                                                          ">",
                                                          "<<EOF",
                                                          "EOF",
                                                          "<!--",
                                                          "</a>",
                                                          "set(",
                                                          "X",
                                                          "nvcc",
                                                          "define",
                                                          "include ",
                                                          "for ",
                                                          "\xB2\x5C",
                                                          "-gencode",
                                                          "-arch=sm_35",
                                                          "CUDA_ARCH",
                                                          "35",
                                                          "arch=compute_35,code=sm_35",
                                                          "-lnppi",
                                                          "/usr/local/cuda-8.0"});
  std::string text;
  for (std::size_t count = random() % 30; count > 0; --count) {
    text += parts.at(random() % parts.size());
  }
  return text;
}

std::vector<std::string> statements_of(const std::string& path, const std::string& text) {
  SourceTree tree;
  tree.put(path, text);
  const BuildIndex index(tree);
  std::vector<std::string> lines;
  for (const BuildStatement* statement : index.active()) {
    std::string line = statement->sets_variable() ? std::string(statement->variable) + " =" : ">";
    for (const Word& word : statement->words) {
      line.append(" <").append(word.text).append(">");
    }
    lines.push_back(line);
  }
  return lines;
}

TEST(BuildTokenisers, LoseNoByteOfAnyText) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int round = 0; round < 3000; ++round) {
    const std::string text = build_file_noise(random);
    for (const auto tokenise :
         {project::tokenise_cmake, project::tokenise_make, project::tokenise_shell,
          project::tokenise_python, project::tokenise_xml}) {
      std::string joined;
      for (const Piece& piece : tokenise(text)) {
        joined += piece.text;
      }
      ASSERT_EQ(joined, text);
    }
  }
}

TEST(BuildRules, SettleOnAnyText) {
  std::mt19937 random(2);  // NOLINT(bugprone-random-generator-seed)
  const PortTarget target{.cuda = {13, 0}, .archs = {{.number = 90}}};
  for (int round = 0; round < 300; ++round) {
    const std::string text = build_file_noise(random);
    SourceTree tree;
    for (const char* path : {"CMakeLists.txt", "Makefile", "a.sh", "setup.py", "a.vcxproj"}) {
      tree.put(path, text);
    }
    const SourceTree ported = ported_tree(tree, run_rules(build_rules(), tree, target));
    ASSERT_TRUE(run_rules(build_rules(), ported, target).files.empty()) << text;
  }
}

TEST(BuildStatements, OfMake) {
  EXPECT_THAT(
      statements_of("Makefile",
                    "export A := x \\\n  y # z \\\n still a comment\n"
                    "debug: B += -g\n"
                    "app: $(C:.cu=.o)\n\t@cd d && $(NVCC) -o $@ $< # c\n"),
      ElementsAre("A = <x> <y>", "B = <-g>", ">", "> <cd> <d>", "> <$(NVCC)> <-o> <$@> <$<>"));
}

TEST(BuildStatements, OfShell) {
  EXPECT_THAT(statements_of("a.sh", "A=\"x y\" B=$(which z) make -j${#C} # it's\necho hello\n"),
              ElementsAre("A = <x> <y>", "B = <which> <z>", "> <make> <-j${#C}>"));
}

TEST(BuildStatements, OfCMake) {
  EXPECT_THAT(statements_of("a.cmake", "SET(A \"x;y z\" # )\n [=[ ) ]=] CACHE STRING \"doc\")\n"),
              ElementsAre("A = <x> <y> <z>"));
}

TEST(BuildStatements, OfPython) {
  EXPECT_THAT(statements_of("setup.py", "'''doc'''\na += [r'x', # 'y'\n  f(k=\"z\")]\n"),
              ElementsAre("a = <x> <z>"));
}

TEST(BuildVariables, FlowThroughIncludedFragmentsAndNoFurther) {
  SourceTree tree;
  tree.put("site.config", "ROOT = /opt/cuda\n");
  tree.put("a/Makefile",
           "include $(TOP)/site.config\nCC = $(ROOT)/bin/nvcc $(CC)\nx:\n\t$(CC) x.cu\n");
  tree.put("b/Makefile", "x:\n\t$(CC) x.c\n");
  const BuildIndex index(tree);
  EXPECT_THAT(index.expand(index.files().front(), "$(CC)"),
              ElementsAre("/opt/cuda/bin/nvcc", "$(CC)"));
  const std::vector<const BuildStatement*> commands = commands_of(index, Tool::nvcc);
  ASSERT_EQ(commands.size(), 1U);
  EXPECT_EQ(commands[0]->file->path(), "a/Makefile");
}

}  // namespace
}  // namespace cuready::port::build
