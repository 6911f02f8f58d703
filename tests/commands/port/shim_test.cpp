#include "commands/port/shim/shim.hpp"

#include <gmock/gmock.h>

#include "commands/port/engine/engine.hpp"

namespace cuready::port {
namespace {

using testing::HasSubstr;
using testing::Not;

PortOutcome port_sources(const SourceTree& tree) {
  return run_rules(source_rules(), tree, {.cuda = {13}, .archs = {{90}}});
}

SourceTree tree_with_a_shim() {
  SourceTree tree;
  tree.put("a/first.c", "void f(void) { cusparseScsrmv(); }\n");
  tree = ported_tree(tree, port_sources(tree));
  tree.put("b/second.c", "void g(void) { cusparseDcsr2csc(); }\n");
  return tree;
}

TEST(Shim, HoldsOnlyWhatIsUsed) {
  const std::string header = Shim("cuready_cusparse.h").render({"cusparseScsrmv"});
  EXPECT_THAT(header, HasSubstr("cuready_describe_csr(CureadySparseCall"));
  EXPECT_THAT(header, Not(HasSubstr("cusparseDcsrmv")));
  EXPECT_THAT(header, Not(HasSubstr("cusparseSpMM")));
  EXPECT_THAT(header, Not(HasSubstr("//:")));
}

TEST(Shim, OffersOnlyWhatTheToolkitLacks) {
  const Shim shim("cuready_cusparse.h");
  EXPECT_FALSE(shim.names({11, 8}).contains("cusparseSdense2csr"));
  EXPECT_TRUE(shim.names({12, 0}).contains("cusparseSdense2csr"));
}

TEST(Shim, MovesTextureHandlesOutOfFullConstantMemory) {
  SourceTree tree;
  tree.put("main.cu", "texture<float> ramp;\n");
  tree = ported_tree(tree, port_sources(tree));
  const std::string global = "#define CUREADY_SPACE __device__";
  EXPECT_THAT(tree.find("cuready_texture.h")->bytes, Not(HasSubstr(global)));

  const std::vector<Diagnostic> full{{.kind = kinds::constant_memory_full}};
  tree = ported_tree(tree, run_rules(source_rules(), tree, {.cuda = {13}, .archs = {{90}}}, full));
  EXPECT_THAT(tree.find("cuready_texture.h")->bytes, HasSubstr(global));
  EXPECT_THAT(port_sources(tree).files, testing::IsEmpty());
}

TEST(Shim, GrowsInPlaceOnALaterRun) {
  const SourceTree tree = ported_tree(tree_with_a_shim(), port_sources(tree_with_a_shim()));
  EXPECT_THAT(tree.find("b/second.c")->bytes, HasSubstr("#include \"../a/cuready_cusparse.h\""));
  EXPECT_THAT(tree.find("a/cuready_cusparse.h")->bytes,
              testing::AllOf(HasSubstr("cusparseScsrmv"), HasSubstr("cusparseDcsr2csc")));
}

TEST(Shim, IsNotOverwrittenOnceEdited) {
  SourceTree tree = tree_with_a_shim();
  tree.put("a/cuready_cusparse.h", tree.find("a/cuready_cusparse.h")->bytes + "/* mine */\n");
  const PortOutcome outcome = port_sources(tree);
  EXPECT_TRUE(outcome.files.empty());
  EXPECT_THAT(outcome.notes,
              testing::Contains(testing::Field(&Note::message, HasSubstr("has been edited"))));
}

}  // namespace
}  // namespace cuready::port
