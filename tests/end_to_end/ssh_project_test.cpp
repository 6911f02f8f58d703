// `build` and `run` against a real sshd.

#include <fmt/format.h>

#include "end_to_end/ssh_sandbox.hpp"
#include "support/waiting.hpp"
#include "util/text.hpp"

namespace cuready::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class SshProject : public OverSsh {
 protected:
  /// A shell line in `box`, in which `cuready` is the built one.
  [[nodiscard]] Outcome shell(const std::string& line) const {
    return box.run({"bash", "-c", "PATH=$0:$PATH; " + line, built_path("")});
  }

  /// Starts a program that has a child and never ends, and returns when both run. script(1) gives
  /// cuready a terminal.
  [[nodiscard]] std::unique_ptr<Conversation> start_endless_run() const {
    there().write("program", "");
    box.write("k.cu", fmt::format("sleep 100 & echo $! >{0}/child; echo $$ >{0}/program; wait",
                                  there().path()));
    const std::string line =
        "echo $$ >cuready.pid; exec " + shell_quote(built_path("cuready")) + " run k.cu --on rig";
    Command command{.words = {"script", "-qec", line, "/dev/null"},
                    .directory = box.path(),
                    .environment = box.environment};
    command.environment["SHELL"] = "/bin/sh";
    auto run =
        required(start_conversation(command, local_host().facts().environment, Prompts::never));
    EXPECT_TRUE(eventually([&] { return !there().read("program").empty(); }));
    return run;
  }

  /// Its status, and all that it printed.
  static Outcome finish(Conversation& run) {
    Outcome outcome;
    while (true) {
      const auto event = run.receive(std::chrono::minutes(1), false);
      outcome.err += event.bytes;
      if (event.bytes.empty()) {
        outcome.status = event.kind == Conversation::Event::Kind::ended ? event.number : -1;
        return outcome;
      }
    }
  }

  [[nodiscard]] bool nothing_is_left() const {
    return eventually(
        [&] { return has_ended(there().path("program")) && has_ended(there().path("child")); });
  }
};

TEST_F(SshProject, RunPassesOnArgumentsStreamsAndStatus) {
  set_login("echo Welcome; echo warning >&2");
  box.write("k.cu", "cat; printf '%s|' \"$@\" >&2; exit 255");
  const Outcome outcome = shell(R"(head -c 9000000 /dev/urandom >home/in
    cuready run k.cu --on rig -- 'a b' '$HOME' "it's" '' <home/in >home/out
    echo $?; cmp home/in home/out)");
  EXPECT_EQ(outcome.out, "255\n");
  EXPECT_THAT(outcome.err, testing::EndsWith("\na b|$HOME|it's||"));
  EXPECT_THAT(outcome.err, Not(HasSubstr("warning")));

  box.write("k.cu", "kill -SEGV $$");
  const Outcome crash = on_rig({"run", "k.cu"});
  EXPECT_EQ(crash.status, 139);
  EXPECT_THAT(crash.err, HasSubstr("[program-crashed]"));
}

TEST_F(SshProject, ASecondRunSendsAndCompilesNothing) {
  box.write("my project/k.cu", "cat 'my project/data' >result");
  box.write("my project/data", "42");
  const std::vector<std::string> command = {"run", "my project/k.cu", "--fetch", "result",
                                            "--",  "my project/data"};
  EXPECT_EQ(json_on_rig(command)["fetched"], nlohmann::json({box.path("result")}));
  EXPECT_EQ(box.read("result"), "42");
  const auto again = json_on_rig({"run", "my project/k.cu", "--fetch", "none"});
  EXPECT_EQ(again["sync"]["sent"], nlohmann::json::array());
  EXPECT_EQ(again["findings"].at(0)["id"], "fetch-failed");
  EXPECT_EQ(split_lines(there().read("cuda/compiles.log")).size(), 1U);
  EXPECT_EQ(server->logins(), 1U);
}

TEST_F(SshProject, AnyFileNameGoesThereAndComesBack) {
  const std::string name = "-a 'b' \"c\" $d \\e\n排序 \xFF";
  box.write("p/in/" + name, "42");
  box.write("p/k.cu", "cp -R p/in out");
  box.write("p/.cureadyignore", "!in/\n");
  const Outcome outcome = on_rig({"run", "p", "--fetch", "out"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(box.read("out/" + name), "42");

  required(local_host().remove(box.path("p/in/" + name)));
  box.write("p/k.cu", "find p -type f");
  EXPECT_EQ(on_rig({"run", "p"}).out, "p/k.cu\n");
}

TEST_F(SshProject, AClockHereThatIsAheadOrBehindNeitherRepeatsNorSkipsABuild) {
  box.write("p/Makefile", "out: in\n\t@cat in | tee out\n");
  const auto build_after = [&](const std::string& edit) {
    return shell(edit + "; cuready build p --on rig -- make -s 2>&1 | grep -ix '[0-9]\\|.*skew.*'")
        .out;
  };
  EXPECT_EQ(build_after("echo 1 >p/in; touch -d '+1 year' p/in"), "1\n");
  EXPECT_EQ(build_after(":"), "");
  EXPECT_EQ(build_after("echo 2 >p/in; touch -d '-1 year' p/in"), "2\n");
}

TEST_F(SshProject, ACompilersErrorsNameLocalFiles) {
  required(local_host().make_directories(there().path("disk")));
  required(local_host().make_link(there().path("home/.cache"), there().path("disk")));
  box.write("p/CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.10)\nproject(p NONE)\n"
            "add_custom_target(t ALL cc -c ${CMAKE_SOURCE_DIR}/a.c)\n");
  box.write("p/a.c", "\n#error here\n");
  const Outcome outcome = on_rig({"build", "p"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr(box.path("p/a.c:2")));
  EXPECT_THAT(outcome.out + outcome.err, Not(HasSubstr("/projects/")));
  box.write("p/a.c", "int a;\n");
  const Outcome mended = on_rig({"build", "p"});
  EXPECT_EQ(mended.status, 0);
  EXPECT_THAT(mended.out, Not(HasSubstr("Configuring")));
  EXPECT_FALSE(box.exists("p/build"));
}

TEST_F(SshProject, ADryRunSaysWhatAndDoesNothing) {
  box.write("p/k.cu", "");
  const Outcome outcome = on_rig({"run", "p", "--dry-run", "--", "1 2"});
  EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("send    k.cu"), HasSubstr("CUDA 12.4"),
                                          HasSubstr("$ PROGRAM '1 2'")));
  EXPECT_FALSE(there().exists("home/.cache/cuready/projects"));
}

TEST_F(SshProject, AHomeDirectoryGivesUpOnlyItsSources) {
  for (const char* name : {"k.cu", "k.h", "notes.txt", ".ssh/id", "work/other.cu"}) {
    box.write(std::string("home/") + name, "");
  }
  box.write("home/k.cu", "#include \"k.h\"\n");
  box.write("cuready.toml", "[toolchain]\narch = \"sm_80\"\n");
  const auto report = json_on_rig({"build", "home/k.cu"});
  EXPECT_EQ(report["sync"]["sent"], nlohmann::json({"k.cu", "k.h"}));
  EXPECT_THAT(report["toolchain"].dump(), HasSubstr("sm_80"));
  EXPECT_EQ(on_rig({"build", "home", "--", "make"}).status, 2);
}

TEST_F(SshProject, AFixThatCureadyCanMakeNamesTheTarget) {
  box.write("p/k.cu", "");
  const auto fixes = json_on_rig({"build", "p", "--cuda", "11.8"})["findings"].at(0)["fixes"];
  EXPECT_THAT(fixes.dump(), HasSubstr("cuready toolchain install --on rig --cuda 11.8"));
  EXPECT_THAT(on_rig({"doctor", "--cuda", "12.4"}).out, Not(HasSubstr("cuready env")));
  EXPECT_THAT(box.cuready({"toolchain", "list", "--on", "rig"}).out,
              HasSubstr(there().path("cuda")));
}

TEST_F(SshProject, ASuggestedPortIsForTheTargetsToolchain) {
  box.write("p/k.cu", "# fails k.cu(3): error: texture is not a template");
  const std::string port = "cuready port p --cuda 12.4 --arch sm_86\n";
  EXPECT_THAT(on_rig({"build", "p"}).out, HasSubstr(port));
  EXPECT_THAT(on_rig({"run", "p"}).err, HasSubstr(port));
}

TEST_F(SshProject, CtrlCReachesTheProgramAndLeavesNothingRunning) {
  // ssh treats signals differently on a shared connection and on one of its own.
  for (const std::string& options : {std::string(), "ControlPath " + there().path("unused")}) {
    server->write_config(options);
    const auto run = start_endless_run();
    run->send("\x03");
    const Outcome outcome = finish(*run);
    EXPECT_EQ(outcome.status, 130);
    EXPECT_THAT(outcome.err, Not(HasSubstr("[target-")));
    EXPECT_TRUE(nothing_is_left());
  }
}

TEST_F(SshProject, KillingCureadyLeavesNothingRunning) {
  const auto run = start_endless_run();
  EXPECT_TRUE(shell("kill -KILL $(cat cuready.pid)").succeeded());
  EXPECT_TRUE(nothing_is_left());
}

TEST_F(SshProject, ADroppedLinkIsOneFindingAndLeavesNothingRunning) {
  const auto run = start_endless_run();
  server->signal_connections("KILL");
  const Outcome outcome = finish(*run);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("[target-link-lost]"));
  EXPECT_TRUE(nothing_is_left());
}

TEST_F(SshProject, ALinkThatFallsSilentIsGivenUp) {
  server->write_config("ServerAliveInterval 2\nServerAliveCountMax 4");
  const auto run = start_endless_run();
  server->signal_connections("STOP");
  EXPECT_THAT(finish(*run).err, HasSubstr("[target-link-lost]"));
}

TEST_F(SshProject, AFullDiskIsNamedWhetherSendingOrBuildingMeetsIt) {
  const std::string small_disk = "unshare -rm sh -c 'mount -t tmpfs -o size=512k none \"$HOME\"";
  if (!there().run({"sh", "-c", "HOME=$PWD/home; " + small_disk + "'"}).succeeded()) {
    GTEST_SKIP() << "no file system can be mounted here";
  }
  set_login("exec " + small_disk + "; exec sh'");
  box.write("p/Makefile", "all:\n\thead -c 1000000 /dev/zero >big\n");
  const auto findings = [&] { return json_on_rig({"build", "p"})["findings"]; };
  EXPECT_EQ(findings().at(0)["id"], "target-disk-full");
  box.write("p/data", std::string(1'000'000, 'x'));
  EXPECT_THAT(findings().dump(),
              testing::AllOf(HasSubstr("target-disk-full"), HasSubstr("cannot send")));
}

}  // namespace
}  // namespace cuready::test
