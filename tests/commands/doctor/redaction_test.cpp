#include "commands/doctor/analysis/redaction.hpp"

#include <gmock/gmock.h>

#include "commands/doctor/identity.hpp"
#include "support/memory_host.hpp"

namespace cuready::test {
namespace {

const Identity tester = {.user = "ann", .host_name = "h100.lab.example", .home = "/nfs/cs/ann"};

std::string redacted(const std::string& text, const Identity& identity = tester) {
  Json inventory = {{"environment", {{"PATH", text}}}};
  redact_names(inventory, identity);
  return inventory["environment"]["PATH"];
}

TEST(Redaction, ReplacesEveryoneWhoseHomeShows) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"/nfs/cs/ann/thesis/bin:/nfs/cs/bob/bin", "/nfs/cs/user/thesis/bin:/nfs/cs/user2/bin"},
      {"/home/lab/alice.wong/bin:/home2/jdoe/bin", "/home/lab/user2/bin:/home2/user3/bin"},
      {"/home/vision/jdoe/cuda-11.8", "/home/user2/user3/cuda-11.8"},
      {"/data/jdoe-cuda:/home/jdoe/miniconda3", "/data/user2-cuda:/home/user2/miniconda3"},
      {R"(C:\Users\Zoë Smith\AppData;C:\Windows)", R"(C:\Users\user2\AppData;C:\Windows)"},
      {"/media/张伟/cuda:/u/k/kim/lib", "/media/user2/cuda:/u/k/user3/lib"},
      {"/home/20231234/bin:/scratch/s1234/lib64", "/home/user2/bin:/scratch/user3/lib64"},
      {"ann@h100.lab.example: /opt/ann_env", "user@host: /opt/user_env"}};
  for (const auto& [text, expected] : cases) {
    EXPECT_EQ(redacted(text), expected);
  }
}

TEST(Redaction, LeavesWhatNamesNobody) {
  for (const char* text :
       {"/home/linuxbrew/.linuxbrew/bin", "/opt/annotate/scanner", "/usr/lib/x86_64-linux-gnu",
        "/opt/gpu-burn:/opt/gpu-device-plugin", R"(C:\Users\Public\cuda)"}) {
    EXPECT_EQ(redacted(text), text);
    EXPECT_EQ(redacted(text, {.user = "gnu", .host_name = "x86", .home = "/"}), text);
  }
  Json inventory = {{"devices", {{{"name", "NVIDIA H100 PCIe"}}}}, {"detail", "h100 is down"}};
  redact_names(inventory, tester);
  EXPECT_EQ(inventory["devices"][0]["name"], "NVIDIA H100 PCIe");
  EXPECT_EQ(inventory["detail"], "host is down");
}

TEST(Redaction, AsksTheMachineWhoItsUsersAre) {
  MemoryHost host;
  host.machine.environment["SUDO_USER"] = "jsmith";
  host.add_file("/etc/passwd", "daemon:x:1:1::/:/bin/sh\nlee:x:1001:1::/srv/lee:/bin/bash\n");
  host.add_program("/usr/bin/getent", [](const Command& command) {
    return Outcome{.out = command.words.back() == "zoe" ? "zoe:*:70412:1::/n/zoe:/bin/zsh\n" : ""};
  });
  Inventory inventory;
  inventory.environment["PATH"] = "/data/jsmith/bin:/opt/lee/daemon:/proj/zoe/bin";
  EXPECT_EQ(redacted(inventory.environment["PATH"], identity_of(host, inventory)),
            "/data/user2/bin:/opt/user3/daemon:/proj/user4/bin");
}

}  // namespace
}  // namespace cuready::test
