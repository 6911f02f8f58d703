#include "verification/tree_copy.hpp"

#include <gmock/gmock.h>

#include "support/required.hpp"
#include "support/sandbox.hpp"
#include "verification/request.hpp"

namespace cuready::verification {
namespace {

using test::local_host;
using test::required;

class CopiedTree : public testing::Test {
 protected:
  /// Runs `words` in a copy of the folder `app`.
  Outcome run_in_copy(const std::vector<std::string>& words) {
    const std::string root = box.path("work/app");
    const std::string copy = box.path("copy");
    const CopyPlan plan =
        required(plan_copy(local_host(), root, {.words = words, .directory = root}));
    required(make_copy(local_host(), plan, copy));
    return local_host().ask(
        Command{.words = words_in_copy(copy, plan, root, words), .directory = in_copy(copy, root)});
  }

  test::Sandbox box;
};

TEST_F(CopiedTree, WritesReachNoFileOfTheUsers) {
  for (const char* name : {"work/app/own", "work/beside", "far/linked", "far away/named"}) {
    box.write(name, "mine");
  }
  required(local_host().make_link(box.path("work/app/results"), box.path("far")));
  const Outcome outcome = run_in_copy(
      {"sh", "-ec",
       R"(for f in own ../beside results/linked "$0"; do cat "$f"; echo new >"$f"; done)",
       box.path("far away/named")});
  EXPECT_EQ(outcome.out, "minemineminemine") << outcome.err;
  for (const char* name : {"work/app/own", "work/beside", "far/linked", "far away/named"}) {
    EXPECT_EQ(box.read(name), "mine") << name;
  }
}

TEST_F(CopiedTree, NeighboursThatTheFilesNameComeAlong) {
  box.write("work/app/Makefile", "include ../../common/make.config\n");
  box.write("work/app/run.sh", "cat ../../common/helper.h ../data/in.txt; ls ..\n");
  box.write("common/make.config", "");
  box.write("common/helper.h", "a");
  box.write("work/data/in.txt", "b");
  EXPECT_THAT(run_in_copy({"sh", "run.sh"}).out, testing::StartsWith("ab"));
}

TEST_F(CopiedTree, AnotherTreeKeepsItsCodeAndGetsTheProjectsInput) {
  for (const std::string side : {"new", "old"}) {
    for (const char* name : {"/app/Makefile", "/app/in.txt", "/common/util.h"}) {
      box.write(side + name, "# ../common/util.h " + side);
    }
  }
  box.write("new/app/shim.h", "");
  box.write("new/app/more.txt", "");
  const auto old = required(find_old_version(
      local_host(), {.build = {.path = box.path("new/app")}, .words = {"./app", "--in=in.txt"}},
      box.path("old/app")));
  std::vector<std::string> paths;
  for (const FileChange& change : old->changes) {
    paths.push_back((change.after ? "" : "-") + change.path);
  }
  EXPECT_THAT(paths, testing::ElementsAre("../common/util.h", "Makefile", "-shim.h"));
  EXPECT_FALSE(find_old_version(local_host(), {.build = {.path = box.path("new/app")}},
                                box.path("new/app")));
}

}  // namespace
}  // namespace cuready::verification
