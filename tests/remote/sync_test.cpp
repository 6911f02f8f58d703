// Sending a project, with a local sh as the target.

#include "remote/sync.hpp"

#include <gmock/gmock.h>

#include "remote/fetch.hpp"
#include "remote/local_paths.hpp"
#include "support/memory_console.hpp"
#include "support/required.hpp"
#include "support/sandbox.hpp"

namespace cuready::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Sending : public testing::Test {
 protected:
  void SetUp() override {
    const remote::Transport transport{
        .command = {.words = {"sh"}, .environment = {{"CUREADY_HOME", box.path("target")}}}};
    target = remote::open_shell_host(transport, local_host().facts().environment, console).value();
    box.write("p/Makefile", "");
  }

  [[nodiscard]] Result<remote::ProjectTree> tree(const std::string& project = "p",
                                                 const remote::TreeLimits& limits = {}) const {
    return remote::find_project_tree(
        local_host(), required(build::find_project(local_host(), box.path(project), {})), limits);
  }

  [[nodiscard]] remote::Mirror mirror() const {
    return {local_host().facts(), target->facts(), box.path("p")};
  }

  Result<SyncResult> try_sync() {
    return remote::sync_tree(local_host(), *target, console, required(tree()), mirror());
  }
  SyncResult sync() { return required(try_sync()); }

  /// Each runs a script in that side's copy, and gives what it prints.
  std::string here(const std::string& script) const { return in(box.path("p"), script); }
  std::string there(const std::string& script) const { return in(mirror().root(), script); }

  std::string in(const std::string& directory, const std::string& script) const {
    const Outcome outcome = box.run({"sh", "-ec", "cd \"$0\"; " + script, directory});
    EXPECT_TRUE(outcome.succeeded()) << script << ": " << outcome.err;
    return outcome.out;
  }

  Sandbox box;
  MemoryConsole console;
  std::unique_ptr<remote::ShellHost> target;
};

TEST_F(Sending, CopiesAnyNameKindAndSizeAndThenOnlyWhatChanged) {
  const std::string deep = std::string(90, 'd') + "/" + std::string(120, 'n');
  for (const std::string& name : {std::string("-a 'b' \"c\" $d \\e\n排序"), deep}) {
    box.write("p/" + name, name);
  }
  here(
      "mkdir empty; seq 900000 >big; echo a >same; echo a >edited; echo >tool; chmod +x tool; "
      "ln -s " +
      deep + " link; ln -s .. empty/up; mkdir bare");
  EXPECT_EQ(sync().sent.size(), 9U);
  const std::string describe = "find . -printf '%p %y %l\\n' | sort; find . -perm -u+x -type f";
  EXPECT_EQ(there(describe), here(describe));
  EXPECT_EQ(box.run({"diff", "-r", "--no-dereference", "p", mirror().root()}).out, "");

  here("echo a >same; echo b >edited");
  EXPECT_THAT(sync().sent, ElementsAre("edited"));
  here("find . -type f -exec touch -d 2001-01-01 {} +");
  EXPECT_THAT(sync().sent, IsEmpty());
  const int before = target->round_trips();
  EXPECT_THAT(sync().sent, IsEmpty());
  EXPECT_EQ(target->round_trips(), before + 1);
}

TEST_F(Sending, NeitherClockDecidesWhatIsNew) {
  here("printf 'out: in\\n\\t@cat in | tee out\\n' >Makefile; echo 1 >in; touch -d '+1 year' in");
  sync();
  EXPECT_EQ(there("make -s 2>&1; make -s 2>&1; touch -d '-1 second' out"), "1\n");
  here("echo 2 >in; touch -d 2001-01-01 in");
  sync();
  EXPECT_EQ(there("make -s 2>&1"), "2\n");
}

TEST_F(Sending, HonoursIgnoreFilesAndKeepsWhatGitTracks) {
  here(
      "mkdir -p sub out/deep data cmake-build venv; "
      "touch a.log sub/b.log sub/kept.log out/x out/deep/tracked data/set secret "
      "cmake-build/CMakeCache.txt cmake-build/app venv/pyvenv.cfg; "
      "printf '*.log\\r\\nout/\\r\\ndata/\\r\\n.*ignore\\r\\n' >.gitignore; "
      "echo '!kept.log' >sub/.gitignore; printf '!data/\\nsecret\\n' >.cureadyignore");
  EXPECT_THAT(sync().sent, ElementsAre("Makefile", "data/set", "sub/kept.log"));
  here(
      "git init -q; git add -f out/deep/tracked secret; touch mine; "
      "mkdir -p .git/info; echo mine >.git/info/exclude");
  EXPECT_THAT(sync().sent, ElementsAre("out/deep/tracked"));
}

TEST_F(Sending, DeletesOnlyWhatItSentAndRestoresOnlySources) {
  here("mkdir gone used; touch gone/a used/b k.cu lost log state");
  sync();
  there("touch used/b.o result; echo edit >k.cu; rm lost; echo 1 >log; echo 1 >state");
  here("rm -r gone used log");
  const SyncResult result = sync();
  EXPECT_THAT(result.deleted, ElementsAre("gone/a", "used/b"));
  EXPECT_THAT(result.sent, ElementsAre("k.cu", "lost"));
  EXPECT_EQ(there("find . -mindepth 1 | LC_ALL=C sort | xargs; cat k.cu log state"),
            "./Makefile ./k.cu ./log ./lost ./result ./state ./used ./used/b.o\n1\n1\n");
}

TEST_F(Sending, AFileADirectoryAndALinkCanTakeEachOthersPlace) {
  for (const char* form :
       {"touch x", "mkdir x; touch x/y", "ln -s Makefile x", "mkdir x", "touch x"}) {
    here(std::string("rm -rf x; ") + form);
    sync();
    EXPECT_EQ(there("find x -printf %y"), here("find x -printf %y")) << form;
  }
}

TEST_F(Sending, NothingOutsideIsTouchedThroughALinkOrADamagedManifest) {
  box.write("outside/a.cu", "theirs");
  here("mkdir d; touch d/a.cu");
  sync();
  there("rm -r d; ln -s \"" + box.path("outside") + "\" d");
  EXPECT_THAT(try_sync().error().message, HasSubstr("is not cuready's to delete"));
  here("rm -r d");
  required(local_host().write_file(mirror().manifest_file(),
                                   read_text(mirror().manifest_file()) + "2 0 x 0 0 " +
                                       box.path("outside/a.cu") + '\0' + "2 0 x 0 0 ../p" + '\0'));
  EXPECT_THAT(sync().deleted, IsEmpty());
  EXPECT_EQ(box.read("outside/a.cu"), "theirs");
}

TEST_F(Sending, WhatWasCompiledHereIsBuiltAgainThere) {
  here("printf 'app: Makefile\\n\\t@echo native | tee app\\n' >Makefile; cp /bin/true app");
  sync();
  EXPECT_EQ(there("make -s"), "native\n");
  here("cp /bin/false app");
  EXPECT_THAT(sync().sent, IsEmpty());
}

TEST_F(Sending, ALinkThatLeadsOutIsSentAsItsContents) {
  box.write("common/helper.h", "text");
  here("ln -s ../common common; ln -s . ../common/circle; ln -s .. parent");
  EXPECT_THAT(sync().sent, ElementsAre("Makefile", "common/helper.h"));
  EXPECT_EQ(there("cat common/helper.h"), "text");
}

TEST_F(Sending, TheTreeIsTheWidestThatHoldsTheProject) {
  here("mkdir -p a/b scratch; touch a/b/k.cu scratch/k.cu; echo 'scratch/*' >.gitignore");
  EXPECT_EQ(required(tree("p/a/b")).root, box.path("p/a/b"));
  here("git init -q");
  EXPECT_EQ(required(tree("p/a/b")).root, box.path("p"));
  EXPECT_THAT(required(tree("p/scratch")).entries, ElementsAre(testing::Key("k.cu")));
  here("touch a/cuready.toml");
  EXPECT_EQ(required(tree("p/a/b")).root, box.path("p/a"));
}

TEST_F(Sending, ATreePastALimitIsRefusedWithThePlace) {
  here("mkdir data; touch data/1 data/2; truncate -s 5G data/set");
  EXPECT_THAT(tree().error().message, HasSubstr("passes 4.0 GiB at data/set"));
  EXPECT_THAT(tree("p", {.entries = 3}).error().message, HasSubstr("passes 3 files at data/2"));
}

TEST_F(Sending, FetchSparesFilesEditedMeanwhileAndItsResultsAreNotSentBack) {
  sync();
  there("mkdir -p out/sub; echo 1 >'out/sub/a b'; cp /bin/true app");
  here("echo edited >Makefile");
  const auto fetch = [&](const std::string& typed) {
    return remote::fetch_pattern(local_host().facts(), box.path("p"), typed)
        .and_then([&](const std::string& pattern) {
          return remote::fetch_files(local_host(), *target, mirror(), box.path("p"), pattern);
        });
  };
  EXPECT_THAT(required(fetch("o*/")), ElementsAre(box.path("p/out/sub/a b")));
  EXPECT_EQ(required(fetch(".")).size(), 2U);
  EXPECT_EQ(here("cat Makefile out/sub/*; ./app"), "edited\n1\n");
  EXPECT_THAT(sync().sent, ElementsAre("Makefile"));
  here("rm app");
  EXPECT_THAT(sync().deleted, IsEmpty());
  EXPECT_THAT(required(fetch("app")), ElementsAre(box.path("p/app")));
  EXPECT_EQ(fetch("none").error().kind, ErrorKind::failed);
  EXPECT_EQ(fetch("../outside").error().kind, ErrorKind::usage);
}

TEST(Manifest, OfVersionOneStillOpens) {
  using namespace std::string_literals;
  const std::string stored =
      "cuready-sent 1\0"s + "0xcf 12 00ff 5 -7 bin/my app\0"s + "5 0  0 0 src\0"s;
  const remote::Manifest manifest = remote::parse_manifest(stored + "0 1 cut sh");
  EXPECT_TRUE(manifest.at("bin/my app").compiled);
  EXPECT_EQ(remote::format_manifest(manifest), stored);
  EXPECT_THAT(remote::parse_manifest("cuready-sent 2\0"s + "5 0  0 0 src\0"s), IsEmpty());
}

TEST(LocalPaths, ReplaceARootWhereverTheOutputIsCut) {
  const std::string output = "/h/c/tree/h/k.cu(3): see /x/h/c/tree/h and /h/c/tr";
  for (std::size_t cut = 0; cut <= output.size(); ++cut) {
    MemoryConsole console;
    {
      remote::LocalPaths paths(console, {"/h/c/tree/h", "/x/h/c/tree/h"}, "/mine", false);
      paths.write(Channel::err, output.substr(0, cut));
      paths.write(Channel::err, output.substr(cut));
      paths.write(Channel::out, output);
    }
    EXPECT_EQ(console.err, "/mine/k.cu(3): see /mine and /h/c/tr") << cut;
    EXPECT_EQ(console.out, output);
  }
}

}  // namespace
}  // namespace cuready::test
