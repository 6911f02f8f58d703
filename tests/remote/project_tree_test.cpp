// Which files a target gets, and what is said of the others.

#include "project/disk/rule_files.hpp"
#include "remote/missed_files.hpp"
#include "remote/sending.hpp"
#include "support/memory_host.hpp"
#include "util/text.hpp"

namespace cuready::test {
namespace {

using remote::Omission;
using testing::Pair;

class Selecting : public Sending {
 protected:
  /// The files and links of `tree`, with spaces between them.
  static std::string files_of(const Result<remote::ProjectTree>& tree) {
    std::vector<std::string> names;
    for (const remote::ProjectTree all = required(tree); const auto& [name, entry] : all.entries) {
      if (entry.kind != TarKind::directory) {
        names.push_back(name);
      }
    }
    return join(names, " ");
  }

  /// The evidence and the fix that `output` leads to, or "".
  std::string missed_after(const std::string& output) {
    sync();
    const auto finding =
        remote::find_missed_files(*local, *target, required(tree()), mirror(),
                                  {.output = output, .directories = {box.path("p")}});
    return finding ? join(finding->evidence, "\n") + "\n" + finding->fixes.at(0).summary : "";
  }
};

TEST_F(Selecting, HonoursIgnoreFilesAndKeepsWhatGitTracks) {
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

TEST_F(Selecting, EveryIgnoreFileOfGitsCounts) {
  here("touch by-default by-setting");
  box.write("home/.config/git/ignore", "by-default\n");
  EXPECT_EQ(files_of(tree()), "Makefile by-setting");
  box.write("home/.gitconfig", "[core]\nexcludesFile = ~/mine\n");
  box.write("home/mine", "by-setting\n");
  EXPECT_EQ(files_of(tree()), "Makefile by-default");

  here(
      "git init -q; git add Makefile; git -c user.name=a -c user.email=a@b commit -qm a; "
      "mkdir -p .git/info; echo outer >.git/info/exclude; git worktree add -q ../linked; "
      "touch ../linked/outer ../linked/by-setting; git init -q inner; touch inner/a inner/b; "
      "mkdir -p inner/.git/info; echo b >inner/.git/info/exclude");
  EXPECT_EQ(files_of(tree()), "Makefile by-default inner/a");
  EXPECT_EQ(files_of(tree("linked")), "Makefile");
}

TEST_F(Selecting, TheGlobalIgnoreFileCountsWithoutGit) {
  here("touch diary");
  box.write("home/.gitconfig", "[core]\r\n\texcludesfile = \"~/my rules\" # mine\r\n");
  box.write("home/my rules", "diary\n");
  local = host_at_home(box.path("bin"));
  EXPECT_EQ(files_of(tree()), "Makefile");
}

TEST(RuleFiles, IgnoreLetterCaseOnlyOnWindows) {
  for (const bool is_windows : {false, true}) {
    MemoryHost host;
    host.machine.is_windows = is_windows;
    host.add_file("/p/.gitignore", "*.Log\n");
    project::RuleFiles rules;
    rules.read(host, "/p/.gitignore", "/p", "");
    EXPECT_EQ(rules.ignores({.path = "/p/a.LOG"}).value_or(false), is_windows);
  }
}

TEST_F(Selecting, AnIgnoreFileAsPowerShellWritesItCounts) {
  using namespace std::string_literals;
  box.write("p/.cureadyignore", "\xFF\xFE"s + "a\0\r\0\n\0.\0*\0\r\0\n\0"s);
  here("touch a b");
  EXPECT_EQ(files_of(tree()), "Makefile b");
}

TEST_F(Selecting, AnIgnoredProjectStillObeysTheOtherRules) {
  here("git init -q; mkdir scratch; touch scratch/Makefile scratch/k.cu scratch/diary.private");
  for (const char* rule : {"scratch/", "scratch/*", "*"}) {
    box.write("p/.gitignore", std::string(rule) + "\n*.private\n");
    EXPECT_EQ(files_of(tree("p/scratch")), "Makefile k.cu") << rule;
  }
}

TEST_F(Selecting, TheRulesOfATreeThatIsTooLargeStillHoldForItsProject) {
  here(
      "mkdir a; touch cuready.toml a/Makefile a/diary; echo diary >.cureadyignore; truncate -s 5G "
      "big");
  EXPECT_EQ(files_of(tree("p/a")), "Makefile");
}

TEST_F(Selecting, CredentialsStayUnlessAskedFor) {
  here(
      "mkdir -p .ssh a/.aws a/.config/gcloud token; "
      "touch .env .env.local .env.example .netrc .ssh/config a/.aws/x a/.config/gcloud/x TLS.PEM "
      "id_ed25519 token/lexer.cpp credentials.h; "
      "ssh-keygen -q -t ed25519 -N '' -f board; rm board.pub; "
      "printf '{\"private_key\": \"-----BEGIN PRIVATE KEY-----' >cloud.json; "
      "git init -q; git add .env");
  EXPECT_EQ(files_of(tree()), ".env.example Makefile credentials.h token/lexer.cpp");
  sync();
  EXPECT_THAT(console.err, HasSubstr("looks like credentials: .env, "));
  here("printf '!a/\\n!.env\\n!/.ssh/config\\n.cureadyignore\\n' >.cureadyignore; touch .ssh/key");
  EXPECT_EQ(files_of(tree()),
            ".env .env.example .ssh/config Makefile credentials.h token/lexer.cpp");
}

TEST_F(Selecting, WhatIsBehindALinkOutStaysUnlessAskedFor) {
  box.write("common/helper.h", "text");
  box.write("elsewhere/diary", "");
  here(
      "ln -s ../common common; ln -s ../elsewhere/diary file; ln -s .. parent; cd ../common; "
      "ln -s . circle; ln -s ../elsewhere further; touch id_rsa");
  EXPECT_EQ(files_of(tree()), "Makefile");
  EXPECT_THAT(required(tree()).left_out, testing::Contains(Pair("common", Omission::link_out)));
  here("printf '!/common\\n.cureadyignore\\n' >.cureadyignore");
  EXPECT_THAT(sync().sent, ElementsAre("Makefile", "common/helper.h"));
  EXPECT_EQ(there("cat common/helper.h"), "text");
}

TEST_F(Selecting, ALoneSourceTakesItsIncludesAndWhatIsNamed) {
  box.write("d/k.cu", "#include <cstdio>\n#if 0\n  # include \"inc/a.h\"\n#endif\n");
  box.write("d/inc/a.h", "#include \"../table.dat\"\n#include \"a.h\"\n#include \"../.env\"\n");
  in(box.path("d"),
     "mkdir tax in; touch table.dat .env other.h passport.pdf tax/2025 in/1 in/.env");
  EXPECT_EQ(files_of(tree("d")), "inc/a.h k.cu table.dat");
  EXPECT_EQ(files_of(tree("d/k.cu", {"d/in", "d", "d/none"})), "in/1 inc/a.h k.cu table.dat");
  box.write("d/.cureadyignore", "!/tax/2025\n");
  EXPECT_EQ(files_of(tree("d")), "inc/a.h k.cu table.dat tax/2025");

  box.write("d/k.cu", "#include \"../common/b.h\"\n");
  in(box.path(), "rm d/.cureadyignore; mkdir common; touch common/b.h common/notes");
  EXPECT_EQ(files_of(tree("d")), "common/b.h d/k.cu");
}

TEST_F(Selecting, ALoneSourceInAProjectHasACopyOfItsOwn) {
  here("git init -q; mkdir try; touch try/k.cu data; echo try/ >.gitignore");
  const auto lone = tree("p/try/k.cu");
  EXPECT_EQ(files_of(lone), "try/k.cu");
  EXPECT_NE(remote::Mirror(local->facts(), target->facts(), *lone).root(), mirror().root());
}

TEST_F(Selecting, ACommandOutsideAProjectTakesOnlyCode) {
  in(box.path(), "mkdir -p d/src d/tax; cd d; touch build.sh src/k.cu input passport.pdf tax/2025");
  const build::Project project{.root = box.path("d"), .build_command = {"sh", "build.sh", "input"}};
  EXPECT_EQ(files_of(remote::find_project_tree(*local, project, {box.path("d/input")})),
            "build.sh input src/k.cu");
}

TEST_F(Selecting, TheTreeIsTheWidestThatHoldsTheProject) {
  here("mkdir -p a/b; touch a/b/Makefile");
  EXPECT_EQ(required(tree("p/a/b")).root, box.path("p/a/b"));
  here("git init -q");
  EXPECT_EQ(required(tree("p/a/b")).root, box.path("p"));
  here("touch a/cuready.toml");
  EXPECT_EQ(required(tree("p/a/b")).root, box.path("p/a"));
}

TEST_F(Selecting, ATreePastALimitIsRefusedWithThePlace) {
  here("mkdir data; touch data/1 data/2; truncate -s 5G data/set");
  EXPECT_THAT(tree().error().message, HasSubstr("passes 4.0 GiB at data/set"));
  EXPECT_THAT(tree("p", {}, {.entries = 3}).error().message, HasSubstr("passes 3 files at data/2"));
}

TEST_F(Selecting, AFileThatIsMissedIsNamedWithTheLineThatSendsIt) {
  box.write("common/include/helper.h", "");
  here(
      "ln -s ../common common; mkdir data; touch config.h app 'data/my [1].bin' .env; "
      "printf 'config.h\\napp\\ndata/\\n' >.gitignore");
  EXPECT_THAT(missed_after("k.cu:1:10: fatal error: helper.h: No such file or directory\n"),
              testing::AllOf(HasSubstr("common/include/helper.h stayed here: it is behind a link"),
                             HasSubstr("`!/common`")));
  EXPECT_THAT(missed_after("make: *** No rule to make target 'config.h', needed by 'app'.  Stop."),
              testing::StartsWith("config.h stayed here: Git ignores it\nIf"));
  EXPECT_THAT(missed_after("  Cannot find source file:\n\n    config.h\n"), HasSubstr("config.h"));
  EXPECT_THAT(missed_after("sh: 1: .: cannot open ./.env: No such file"), HasSubstr("credentials"));
  EXPECT_EQ(missed_after("k.cu(3): error: config.h is wrong\nx.h: No such file or directory"), "");

  const std::string complaint = "Could not open 'data/my [1].bin'";
  EXPECT_THAT(missed_after(complaint), HasSubstr("`!/data/my \\[1].bin`"));
  box.write("p/.cureadyignore", "!/data/my \\[1].bin\n");
  EXPECT_EQ(missed_after(complaint), "");
  EXPECT_EQ(there("ls data"), "my [1].bin\n");
}

}  // namespace
}  // namespace cuready::test
