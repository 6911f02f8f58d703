#include <nlohmann/json.hpp>

#include "end_to_end/old_project.hpp"

namespace cuready::test {
namespace {

using testing::HasSubstr;
using Undo = OldProject;

TEST_F(Undo, NeverReachesFromTheHomeToAProjectOrBack) {
  add_project("home/project");
  const std::string hint = must("cuready env --persist --yes | sed -n 's/.*take it back: //p'");
  const std::string persisted = box.read("home/.bashrc");
  ASSERT_THAT(persisted, HasSubstr(">>> cuready"));
  must("cd home/project; port . --write; cuready undo; cuready undo; port . --write");
  EXPECT_EQ(box.read("home/.bashrc"), persisted);
  must("cd home; echo old > s.json; cuready doctor --save s.json || true");
  must(hint);
  EXPECT_EQ(box.read("home/.bashrc"), "# mine\n");
  must("cuready undo home; cuready undo home");
  EXPECT_EQ(box.read("home/s.json"), "old\n");
  EXPECT_TRUE(is_ported("home/project"));
}

TEST_F(Undo, TakesOutAStartUpBlockWhateverElseHasChanged) {
  must(
      "cuready env --persist --yes; sed -i '1s/mine/ours/' ~/.bashrc; echo 'alias a=b' >> "
      "~/.bashrc");
  must("cuready undo ~");
  EXPECT_EQ(box.read("home/.bashrc"), "# ours\nalias a=b\n");

  must("cuready env --persist --yes; sed -i '/>>> cuready/a export MINE=1' ~/.bashrc");
  EXPECT_EQ(script("cuready undo ~").status, 1);
  must("cuready undo ~ --keep-edits");
  EXPECT_EQ(box.read("home/.bashrc"), "# ours\nalias a=b\n");
  EXPECT_THAT(box.read("home/.bashrc.kept"), HasSubstr("export MINE=1"));
}

TEST_F(Undo, KeepsAStartUpFileThatIsALink) {
  must("mkdir dots; ln -sf ../dots/rc ~/.bashrc; cuready env --persist --yes; test -s dots/rc");
  must("cuready undo ~; test -L ~/.bashrc; test ! -e dots/rc");
}

TEST_F(Undo, FollowsEachOfTwoProjectsThatSwappedNames) {
  add_project("q");
  must("sed -i s/sm_20/sm_30/ q/Makefile; port p --write; port q --write; mv p t; mv q p; mv t q");
  must("cuready undo q; cuready undo p");
  EXPECT_EQ(box.read("q/Makefile"), makefile);
  EXPECT_THAT(box.read("p/Makefile"), HasSubstr("sm_30"));
}

TEST_F(Undo, FollowsAProjectToAnotherDiskOrIsToldWhere) {
  must("port p --write; cp -r p q; cp -r p r; rm -r p; echo '// mine' >> r/main.cu");
  EXPECT_THAT(must("cuready undo q --dry-run"), HasSubstr("made in " + box.path("p")));
  EXPECT_THAT(must("cuready undo r"), HasSubstr("--change 1"));
  must("cuready undo r --change 1 --keep-edits");
  EXPECT_EQ(box.read("r/main.cu"), std::string(source) + "// mine\n");
}

TEST_F(Undo, AFreshCheckoutAtTheOldPlaceDoesNotUseUpTheJournal) {
  must("port p --write; mv p q");
  add_project("p");
  EXPECT_THAT(must("cuready undo p"), HasSubstr("nothing-to-undo"));
  must("cuready undo q");
  EXPECT_FALSE(is_ported("q"));
}

TEST_F(Undo, IsNotBlockedByAnotherProjectsDamagedJournal) {
  add_project("q");
  must("port p --write; port q --write; : > ~/cuready/undo/2/journal.toml; cuready undo p");
  EXPECT_FALSE(is_ported("p"));
  const Outcome own = script("cuready undo q");
  EXPECT_EQ(own.status, 1);
  EXPECT_THAT(own.out, HasSubstr("journal-damaged"));
}

TEST_F(Undo, ListsTheChangesAndAsksWhichOfSeveralProjects) {
  add_project("work/a");
  add_project("work/b");
  must("port work/a --write; port work/b --write; port p --write");
  const auto list = nlohmann::json::parse(must("cuready undo work --list --json"));
  ASSERT_EQ(list["entries"].size(), 2U);
  EXPECT_EQ(list["entries"][1]["directory"], box.path("work/a"));
  EXPECT_EQ(script("cuready undo work").status, 2);
  EXPECT_EQ(script("cuready undo p --change 1").status, 2);
  must("cuready undo --change 1");
  EXPECT_FALSE(is_ported("work/a"));
  EXPECT_TRUE(is_ported("work/b"));
}

TEST_F(Undo, TakesBackAPortThatWasKilledWhileWritingAndResumed) {
  std::string just_fits = "void f() { cudaThreadExit(); }\n";
  just_fits.resize(8192, ' ');
  box.write("p/z.cu", just_fits);
  for (const std::string mode : {"--write", "-- true"}) {
    must("rm -rf before; cp -r p before; (ulimit -c 0 -f 8; port p " + mode + ") || true");
    ASSERT_TRUE(is_ported("p"));
    ASSERT_EQ(box.read("p/z.cu"), just_fits);
    EXPECT_EQ(nlohmann::json::parse(must("port p --json " + mode))["edits"].size(), 3U);
    must("cuready undo p; diff -r before p");
  }
}

TEST_F(Undo, KeepsAnEditThatWasSavedDuringABuild) {
  box.write("p/main.cu", "int main() {\n  cudaThreadSynchronize();\n  std::vector<int> v;\n}\n");
  const std::string before = box.read("p/main.cu");
  box.write_script("build.sh", R"(grep -q '<vector>' main.cu && exit 0
echo '// mine' >> main.cu
echo 'main.cu(3): error: namespace "std" has no member "vector"'; exit 1)");
  must("port p -- ../build.sh; grep -q '<vector>' p/main.cu; cuready undo p");
  EXPECT_EQ(box.read("p/main.cu"), before + "// mine\n");
}

TEST_F(Undo, RestoresModesAndHardLinksAndChangesNoLinkOutside) {
  box.write("p/include/thrust/version.h", "#define THRUST_VERSION 100500\n");
  box.write("p/s.cu", "#include <thrust/version.h>\n");
  must(R"(chmod 600 p/include/thrust/version.h; ln p/main.cu p/twin.cu; ln p/Makefile backup
    port p --write; test ! -e p/include/thrust/version.h; test p/main.cu -ef p/twin.cu)");
  EXPECT_EQ(box.read("backup"), makefile);
  must("touch -d '1 hour ago' backup; touch -d '1 minute ago' built; cuready undo p");
  must("test p/main.cu -ef p/twin.cu; test p/Makefile -ef backup; test p/Makefile -nt built");
  EXPECT_EQ(must("stat -c %a p/include/thrust/version.h"), "600\n");
}

TEST_F(Undo, KeepsExtendedAttributes) {
  if (!script(R"sh(python3 -c "import os; os.setxattr('p/main.cu', 'user.tag', b'x')")sh")
           .succeeded()) {
    GTEST_SKIP() << "this needs Python, and a file system with extended attributes";
  }
  must(
      R"sh(port p --write; cuready undo p; python3 -c "import os; os.getxattr('p/main.cu', 'user.tag')")sh");
}

/// The fixture is what the first release left when its port was interrupted in @ROOT@.
class UndoVersion1 : public OldProject {
 protected:
  UndoVersion1() {
    box.environment["STORED"] = source_path("tests/end_to_end/fixtures/journal-1");
    must(R"(cp -r "$STORED"/ported/. p; cp "$STORED"/bashrc ~/.bashrc; mkdir -p "$CUREADY_HOME"
      cp -r "$STORED"/undo "$CUREADY_HOME"
      sed -i "s|@ROOT@|$(pwd -P)|" "$CUREADY_HOME"/undo/*/journal.toml)");
  }
};

TEST_F(UndoVersion1, IsUndoneEvenAfterAMoveOrAnEditToTheStartUpFile) {
  must("mv p q; cuready undo q; echo 'alias a=b' >> ~/.bashrc; cuready undo ~");
  EXPECT_EQ(box.read("q/Makefile"), makefile);
  EXPECT_EQ(box.read("q/main.cu"), source);
  EXPECT_EQ(box.read("home/.bashrc"), "# mine\nalias a=b\n");
}

TEST_F(UndoVersion1, IsResumedAndThenUndoneInOneStep) {
  box.write("p/more.cu", source);
  EXPECT_EQ(nlohmann::json::parse(must("port p --json -- true"))["edits"].size(), 3U);
  must("cuready undo p");
  EXPECT_EQ(box.read("p/Makefile"), makefile);
  EXPECT_EQ(box.read("p/more.cu"), source);
}

}  // namespace
}  // namespace cuready::test
