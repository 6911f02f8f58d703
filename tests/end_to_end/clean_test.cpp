#include <nlohmann/json.hpp>

#include "end_to_end/old_project.hpp"
#include "end_to_end/ssh_sandbox.hpp"

namespace cuready::test {
namespace {

using testing::HasSubstr;
using Clean = OldProject;

TEST_F(Clean, FreesCachesAndLeftoversAndKeepsJournalsUnlessTheUserAgrees) {
  const auto safe = {"home/cuready/cache/payloads/a/b", "home/cuready/staging/cuda-1/work/big.whl",
                     "home/cuready/undo/7/bytes/0", "tmp/cuready-abcdef/cmake.whl"};
  const auto foreign = {"home/cuready/cache/mine/a", "home/cuready/kept/a/b",
                        "tmp/cuready-master/a"};
  must("port p --write; mv p q; touch tmp/cuready-abcdef.scratch-lock");
  for (const auto& files : {std::vector(safe), std::vector(foreign)}) {
    for (const char* file : files) {
      box.write(file, "four");
    }
  }
  EXPECT_EQ(nlohmann::json::parse(must("cuready clean --dry-run --json"))["freed_bytes"], 16);
  EXPECT_EQ(script("cuready clean --all").status, 2);
  EXPECT_TRUE(box.exists(*safe.begin()));

  EXPECT_THAT(must("cuready clean --yes"), HasSubstr("needed to undo \"port to CUDA 13.0\""));
  for (const char* file : safe) {
    EXPECT_FALSE(box.exists(file)) << file;
  }
  EXPECT_THAT(must("cuready undo q --dry-run"), HasSubstr("Would undo"));

  EXPECT_THAT(script("cuready clean --all --yes").err, HasSubstr("cannot be got back"));
  EXPECT_THAT(must("cuready undo --list"), HasSubstr("no change"));
  for (const char* file : foreign) {
    EXPECT_TRUE(box.exists(file)) << file;
  }
}

TEST_F(Clean, LeavesWhatIsInUseAndTheNextInstallSweepsAKilledDownload) {
  box.write_script("bin/python3", R"(PATH=/usr/bin:/bin; [ "$3" = download ] || exit 0
echo wheel > "$6/cmake.whl"
[ -e "$HOME/killed" ] && exit 1
"$PROGRAM" clean > /dev/null; [ -e "$6/cmake.whl" ] && touch "$HOME/killed"; kill -9 $PPID)");
  box.environment["PROGRAM"] = built_path("cuready");
  const std::string install = "PATH=$PWD/bin cuready toolchain install --cmake 3.31 || true; ";
  EXPECT_THAT(must(install + "test -e ~/killed; find tmp -name '*.whl'"), HasSubstr("cmake.whl"));
  must(install + "test \"$(ls tmp)\" = ''");
}

using CleanOverSsh = OverSsh;

TEST_F(CleanOverSsh, KeepsACopyUntilItsResultsAreFetched) {
  box.write("p/Makefile", "all:\n\t@true\n");
  ASSERT_EQ(on_rig({"run", "p", "--", "sh", "-c", "echo 42 > result.csv"}).status, 0);
  const auto copy_in = [](const nlohmann::json& report) {
    const auto copy = std::ranges::find_if(report["items"],
                                           [](const auto& item) { return item["kind"] == "copy"; });
    return copy == report["items"].end() ? nlohmann::json() : *copy;
  };
  const auto kept = copy_in(json_on_rig({"clean", "--yes"}));
  ASSERT_EQ(kept["removed"], false);
  EXPECT_THAT(kept["results"].dump(), HasSubstr("result.csv"));
  EXPECT_EQ(on_rig({"clean", "--all"}).status, 2);

  ASSERT_EQ(on_rig({"run", "p", "--fetch", "result.csv", "--", "sh", "-c", "echo 43 > result.csv"})
                .status,
            0);
  EXPECT_EQ(copy_in(json_on_rig({"clean"}))["removed"], true);
  EXPECT_TRUE(copy_in(json_on_rig({"clean"})).is_null());
}

}  // namespace
}  // namespace cuready::test
