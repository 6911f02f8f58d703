#include <gmock/gmock.h>

#include <thread>

#include "host/folders.hpp"
#include "support/required.hpp"
#include "support/sandbox.hpp"

namespace cuready::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;

Command shell(const std::string& script, std::chrono::milliseconds deadline = 60s) {
  return {.words = {"sh", "-c", script}, .deadline = deadline};
}

std::vector<std::string> names_of(const Sandbox& box, const std::vector<FileInfo>& files) {
  std::vector<std::string> names;
  for (const FileInfo& file : files) {
    names.push_back(file.path.substr(box.path().size() + 1));
  }
  return names;
}

TEST(LocalHost, TellsEachWayThatAProgramEnds) {
  const auto outcomes = local_host().ask_each<Command>({shell("echo out; echo err >&2; exit 3"),
                                                        shell("kill -TERM $$"),
                                                        {.words = {"no-such-program"}},
                                                        shell("sleep 60", 50ms)});
  EXPECT_EQ(outcomes[0].out, "out\n");
  EXPECT_EQ(outcomes[0].err, "err\n");
  EXPECT_EQ(outcomes[0].shell_status(), 3);
  EXPECT_EQ(outcomes[1].shell_status(), 143);
  EXPECT_EQ(outcomes[2].shell_status(), 127);
  EXPECT_EQ(outcomes[3].ending, Ending::timed_out);
}

TEST(LocalHost, RunsABatchSideBySide) {
  const Sandbox box;
  ASSERT_TRUE(box.run({"mkfifo", "pipe"}).succeeded());
  std::vector<Command> pair = {shell("cat pipe"), shell("echo met > pipe")};
  pair[0].directory = pair[1].directory = box.path();
  EXPECT_EQ(local_host().ask_each(pair)[0].out, "met\n");
}

TEST(LocalHost, ADeadlineKillsGrandchildrenToo) {
  const Sandbox box;
  Command command = shell("(sleep 1; touch survived) & sleep 60", 100ms);
  command.directory = box.path();
  EXPECT_EQ(local_host().ask(command).ending, Ending::timed_out);
  std::this_thread::sleep_for(1500ms);
  EXPECT_FALSE(box.exists("survived"));
}

TEST(LocalHost, NeitherAFloodNorALingeringChildHoldsItUp) {
  EXPECT_LE(local_host().ask(shell("yes", 300ms)).out.size(), 16U << 20U);
  EXPECT_EQ(local_host().ask(shell("sleep 5 & echo done", 4s)).describe(), "exited with status 0");
}

TEST(LocalHost, StreamsMergedOutputInOrderUnderTheCommandsEnvironment) {
  std::string output;
  Command command = shell(R"(echo "$A"; echo "${HOME-unset}" >&2; echo 3)");
  command.environment = {{"A", "a b"}, {"HOME", std::nullopt}};
  local_host().run(command,
                   {.out = [&](std::string_view bytes) { output += bytes; }, .merged = true});
  EXPECT_EQ(output, "a b\nunset\n3\n");
}

TEST(LocalHost, TellsAbsentFromUnreadable) {
  const Sandbox box;
  box.write("big", "12345");
  ASSERT_TRUE(box.run({"mkfifo", "pipe"}).succeeded());
  const auto answers = local_host().ask_each<ReadFile>(
      {{box.path("none")}, {box.path()}, {box.path("pipe")}, {box.path("big"), 4}});
  EXPECT_EQ(answers[0].error().kind, ErrorKind::absent);
  for (const std::size_t i : {1, 2, 3}) {
    EXPECT_EQ(answers[i].error().kind, ErrorKind::unreadable) << i;
  }
}

TEST(LocalHost, ReplacesAFileThroughItsLinkAndKeepsItsMode) {
  const Sandbox box;
  box.write("real", "old");
  ASSERT_TRUE(box.run({"sh", "-c", "chmod 750 real && ln -s real link"}).succeeded());
  box.write("link", "new");
  EXPECT_EQ(box.run({"sh", "-c", "cat real; stat -c ' %a' real; readlink link; ls -A"}).out,
            "new 750\nreal\nlink\nreal\n");
}

TEST(LocalHost, SearchesListsAndRemovesWithoutLeavingThroughLinks) {
  const Sandbox box("a*[b]");
  for (const char* name : {"top/cuda-1/nvcc", "top/cuda-2/nvcc", "top/.git/x", "outside/kept"}) {
    box.write(name, "");
  }
  Host& host = local_host();
  required(host.make_link(box.path("top/out"), box.path("outside")));
  EXPECT_THAT(names_of(box, required(host.ask(FindFiles{box.path("top"), "cuda*/nvcc"}))),
              ElementsAre("top/cuda-1/nvcc", "top/cuda-2/nvcc"));
  EXPECT_THAT(names_of(box, required(host.ask(ListTree{box.path("top"), {".*", "cuda-2"}}))),
              ElementsAre("top/cuda-1/nvcc", "top/out"));
  required(host.remove_tree(box.path("top")));
  EXPECT_FALSE(box.exists("top"));
  EXPECT_TRUE(box.exists("outside/kept"));
}

TEST(LocalHost, ALockExcludesOthersUntilItIsDropped) {
  const Sandbox box;
  auto held = required(local_host().lock(box.path("lock"), Waiting::wait));
  EXPECT_EQ(required(local_host().lock(box.path("lock"), Waiting::fail_at_once)), nullptr);
  held.reset();
  EXPECT_NE(required(local_host().lock(box.path("lock"), Waiting::fail_at_once)), nullptr);
}

TEST(Folders, FollowCureadyHomeThenXdg) {
  HostFacts facts{
      .working_directory = "/w",
      .environment = {{"HOME", "/h"}, {"XDG_CACHE_HOME", "/c"}, {"XDG_DATA_HOME", "rel"}}};
  EXPECT_EQ(folders_of(facts).cache, "/c/cuready");
  EXPECT_EQ(folders_of(facts).data, "/h/.local/share/cuready");
  facts.environment["CUREADY_HOME"] = "state/";
  EXPECT_EQ(folders_of(facts).toolchains(), "/w/state/toolchains");
}

}  // namespace
}  // namespace cuready::test
