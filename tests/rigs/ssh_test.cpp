// Building and measuring through a real sshd, with this machine's real toolkit at its far end.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/ssh_server.hpp"
#include "util/shell.hpp"
#include "util/text.hpp"

namespace cuready::test {
namespace {

using testing::HasSubstr;

class RealSsh : public testing::Test {
 protected:
  void SetUp() override {
    if (!SshServer::obstacle().empty() || !box.run({"nvcc", "--version"}).succeeded()) {
      GTEST_SKIP() << "it needs sshd, and nvcc on PATH";
    }
    server.emplace();
    server->set_login_script("export CUDA_VISIBLE_DEVICES= PATH=" +
                             shell_quote(variable(local_host().facts().environment, "PATH")));
    box.environment["HOME"] = server->files.path("client");
    box.environment["XDG_RUNTIME_DIR"] = server->files.path("run");
  }

  [[nodiscard]] Outcome through_ssh(std::vector<std::string> command) const {
    command.insert(command.begin() + 1, {"--on", "rig", "--ssh-config", server->config()});
    return box.cuready(std::move(command));
  }

  Sandbox box;
  std::optional<SshServer> server;
};

TEST_F(RealSsh, NvccsErrorsAreLocalAndAnUnchangedProgramIsOnlyRun) {
  box.write("k.cu", "#include <cstdio>\n#include \"k.h\"\nint main() { std::puts(WORD); }\n");
  box.write("k.h", "\n#error not yet\n");
  EXPECT_THAT(through_ssh({"run"}).err, testing::ContainsRegex("(^|\n)k.h:2"));
  box.write("k.h", "#define WORD \"there\"\n");
  EXPECT_EQ(through_ssh({"run"}).out, "there\n");
  const Outcome again = through_ssh({"run", "--json"});
  EXPECT_THAT(again.err, testing::Not(HasSubstr("nvcc")));
  EXPECT_LE(nlohmann::json::parse(again.out)["target"]["round_trips"], 35);
}

TEST_F(RealSsh, BenchAndProfileWorkThereAndWriteHere) {
  const Outcome bench = through_ssh({"bench", "--sizes", "300", "--csv", "figures.csv"});
  EXPECT_EQ(bench.status, 0) << bench.out << bench.err;
  EXPECT_THAT(box.read("figures.csv"), HasSubstr("std_sort"));

  box.write_script("job", "pwd >where; exit 7");
  const Outcome profile = through_ssh({"profile", "--fetch", "where", "--", "./job"});
  if (contains(profile.out, "[cupti-missing]")) {
    GTEST_SKIP() << "the toolkit has no CUPTI";
  }
  EXPECT_EQ(profile.status, 7) << profile.out << profile.err;
  EXPECT_THAT(box.read("where"), testing::StartsWith(server->files.path("home")));
  EXPECT_THAT(through_ssh({"profile", "--", "true"}).out, HasSubstr("[profile-no-cuda]"));
}

}  // namespace
}  // namespace cuready::test
