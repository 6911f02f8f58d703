// What `--on` sends, keeps and brings back, against a real sshd.

#include <fmt/format.h>

#include <thread>

#include "end_to_end/ssh_sandbox.hpp"
#include "support/waiting.hpp"

namespace cuready::test {
namespace {

using testing::HasSubstr;

class SshFiles : public OverSsh {
 protected:
  void SetUp() override {
    OverSsh::SetUp();
    box.environment["XDG_CONFIG_HOME"] = std::nullopt;
    box.write("p/Makefile", "all:\n\t@true\n");
  }

  /// Runs `script` as the program of the project.
  [[nodiscard]] Outcome run_there(const std::string& script,
                                  std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"run", "p"});
    options.insert(options.end(), {"--", "sh", "-c", script});
    return on_rig(std::move(options));
  }
};

TEST_F(SshFiles, FetchSparesALocalEdit) {
  box.write("p/.gitignore", "results/\n");
  ASSERT_EQ(run_there("mkdir results; echo 1 >results/a", {"--fetch", "results"}).status, 0);
  box.write("p/results/a", "my annotations");
  const Outcome both = run_there("echo 22 >results/a", {"--fetch", "results"});
  EXPECT_EQ(both.status, 1);
  EXPECT_THAT(both.err, HasSubstr("[both-versions-kept]"));
  EXPECT_EQ(box.read("p/results/a"), "my annotations");
}

TEST_F(SshFiles, AnInputThatAFetchReplacedComesBackWithUndo) {
  box.write("p/in.dat", "1\n");
  const Outcome replacing = run_there("echo 22 >in.dat", {"--fetch", "in.dat"});
  EXPECT_EQ(replacing.status, 0);
  EXPECT_THAT(replacing.err, HasSubstr("yours of in.dat; `cuready undo p` brings it back"));
  EXPECT_EQ(box.read("p/in.dat"), "22\n");
  EXPECT_EQ(box.cuready({"undo", "p"}).status, 0);
  EXPECT_EQ(box.read("p/in.dat"), "1\n");
}

TEST_F(SshFiles, ARunReadsOurInputAndTheTargetsVersionCanBeFetched) {
  box.write("p/in.dat", "1\n");
  ASSERT_EQ(run_there("echo ten hours >in.dat").status, 0);
  const Outcome second = run_there("cat in.dat", {"--fetch", "in.dat"});
  EXPECT_EQ(second.out, "1\n");
  EXPECT_EQ(second.status, 1);
  EXPECT_THAT(second.err, HasSubstr("[fetch-earlier-result]"));
  EXPECT_THAT(second.err, HasSubstr("[target-file-kept]"));
  EXPECT_THAT(second.err, HasSubstr("cuready fetch p/in.dat --on rig"));
  EXPECT_EQ(read_text(json_on_rig({"fetch", "p/in.dat"})["fetched"].at(0)), "ten hours\n");
  EXPECT_EQ(box.read("p/in.dat"), "1\n");
}

TEST_F(SshFiles, TwoRunsAtOnceShareNoFile) {
  box.write("p/param", "1");
  Outcome first;
  std::jthread runner([&] {
    first = run_there(fmt::format(
        "touch {0}/started; until [ -e {0}/go ]; do sleep 0.1; done; cat param", there().path()));
  });
  EXPECT_TRUE(eventually([&] { return there().exists("started"); }));
  box.write("p/param", "2");
  EXPECT_EQ(run_there("cat param").out, "2");
  there().write("go", "");
  runner.join();
  EXPECT_EQ(first.out, "1");
}

TEST_F(SshFiles, SecretsStayHereAndABuildThatMissesOneSaysSo) {
  box.write("home/.config/git/ignore", "private.mk\n");
  for (const char* name : {".env", ".netrc", ".ssh/id_ed25519", ".aws/credentials", "private.mk"}) {
    box.write(std::string("p/") + name, "SECRET = 1\n");
  }
  box.write("p/Makefile", "include private.mk\n");
  const auto report = json_on_rig({"build", "p"});
  EXPECT_EQ(report["findings"].at(0)["id"], "file-not-sent");
  EXPECT_THAT(report["findings"].at(0)["fixes"].dump(), HasSubstr("!/private.mk"));
  EXPECT_EQ(report["sync"]["left_out"].size(), 5U);
  EXPECT_EQ(there().run({"grep", "-rl", "SECRET", "home"}).out, "");
}

TEST_F(SshFiles, ALoneSourceTakesItsArgumentsAndNothingElse) {
  box.write("d/k.cu", "cat \"$1\" && cat \"d/table.bin\" 2>/dev/null");
  for (const char* name : {"input", "table.bin", "passport.pdf", "tax/2025.xlsx"}) {
    box.write(std::string("d/") + name, "");
  }
  const auto report = json_on_rig({"run", "d/k.cu", "--", "d/input"});
  EXPECT_EQ(report["sync"]["sent"], nlohmann::json({"input", "k.cu"}));
  EXPECT_THAT(report["findings"].dump(), HasSubstr("looked for table.bin"));
}

class SshJobs : public SshFiles {
 protected:
  void TearDown() override {
    if (server) {
      there().write("go", "");
    }
  }

  /// `cuready job WORDS --on rig`
  [[nodiscard]] Outcome job(std::vector<std::string> words) const {
    words.insert(words.begin(), "job");
    words.insert(words.end(), {"--on", "rig"});
    return box.cuready(std::move(words));
  }

  [[nodiscard]] std::string wait_for_go() const {
    return fmt::format(
        "for i in $(seq 3000); do [ -e {0}/go ] || [ ! -d {0} ] && break; sleep 0.1; done; ",
        there().path());
  }
};

TEST_F(SshJobs, AJobOutlivesTheLinkAndLaterGivesItsOutputStatusAndResults) {
  box.write("p/param", "1");
  const Outcome started =
      run_there("echo begun; " + wait_for_go() + "cat param | tee out; echo late >&2; exit 7",
                {"--detach", "--fetch", "out"});
  ASSERT_EQ(started.status, 0) << started.err;
  EXPECT_THAT(started.out, HasSubstr("cuready job wait 1 --on rig"));
  server->signal_connections("KILL");

  EXPECT_TRUE(eventually([&] { return job({"output"}).out == "begun\n"; }));
  EXPECT_EQ(job({"status"}).out, "Job 1 is running.\n");
  box.write("p/param", "2");
  EXPECT_EQ(run_there("cat param >out").status, 0);

  there().write("go", "");
  const Outcome ended = job({"wait", "1"});
  EXPECT_EQ(ended.status, 7);
  EXPECT_EQ(ended.out, "begun\n1");
  EXPECT_THAT(ended.err, HasSubstr("late"));
  EXPECT_EQ(box.read("p/out"), "1");
  EXPECT_EQ(job({"status", "1"}).status, 1);
  EXPECT_EQ(nlohmann::json::parse(job({"list", "--json"}).out)["jobs"].at(0)["exit_status"], 7);
  EXPECT_THAT(run_there("true").err, testing::Not(HasSubstr("Another run")));
}

TEST_F(SshJobs, CleaningTheTargetTakesNothingFromAJob) {
  box.write("d/k.cu", wait_for_go() + "test -x \"$0\" && echo whole");
  ASSERT_EQ(on_rig({"run", "d", "--detach"}).status, 0);
  EXPECT_EQ(on_rig({"clean"}).status, 0);
  there().write("go", "");
  EXPECT_EQ(job({"wait"}).out, "whole\n");
}

TEST_F(SshJobs, AJobThatWasStoppedOrLostNeverSucceeds) {
  ASSERT_EQ(run_there("trap 'exit 0' TERM; echo ready; " + wait_for_go(), {"--detach"}).status, 0);
  EXPECT_TRUE(eventually([&] { return job({"output"}).out == "ready\n"; }));
  EXPECT_THAT(job({"cancel", "1"}).out, HasSubstr("was stopped"));
  EXPECT_EQ(job({"wait", "1"}).status, 1);

  ASSERT_EQ(run_there("kill -KILL 0", {"--detach"}).status, 0);
  const Outcome lost = job({"wait"});
  EXPECT_EQ(lost.status, 1);
  EXPECT_THAT(lost.err, HasSubstr("Job 2 is gone"));
  EXPECT_EQ(job({"status", "3"}).status, 2);
  EXPECT_EQ(box.cuready({"run", "p", "--detach"}).status, 2);
}

}  // namespace
}  // namespace cuready::test
