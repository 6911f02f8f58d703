#include <gmock/gmock.h>

#include <random>

#include "commands/port/engine/engine.hpp"
#include "support/locations.hpp"
#include "support/sandbox.hpp"

namespace cuready::port {
namespace {

/// The rules need no valid program: they must settle on any text.
TEST(BrokenSource, NeverStopsTheRulesFromSettling) {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed)
  for (const char* name : {"warps.cu", "textures.cu", "runtime.c", "libraries.cu", "helpers.cu"}) {
    const std::string whole =
        test::read_text(test::source_path("tests/commands/port/fixtures/programs/") + name);
    for (int trial = 0; trial < 4; ++trial) {
      std::string bytes = whole.substr(0, whole.size() - random() % (whole.size() / 2));
      for (int cut = 0; cut < 30; ++cut) {
        bytes.erase(random() % bytes.size(), random() % 12);
      }
      SourceTree tree;
      tree.put(name, bytes);
      const PortTarget target{.cuda = {13}, .archs = {{90}}};
      const SourceTree ported = ported_tree(tree, run_rules(source_rules(), tree, target));
      EXPECT_TRUE(run_rules(source_rules(), ported, target).files.empty()) << bytes;
    }
  }
}

TEST(BrokenSource, AMissingArgumentIsLeftToAPerson) {
  SourceTree tree;
  tree.put("a.cu", "__device__ int f() { return __shfl_sync(, 1); }");
  const PortOutcome outcome = run_rules(source_rules(), tree, {.cuda = {13}, .archs = {{90}}});
  EXPECT_TRUE(outcome.files.empty());
  EXPECT_EQ(outcome.notes.at(0).grade, Grade::manual);
}

}  // namespace
}  // namespace cuready::port
