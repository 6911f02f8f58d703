#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support/sandbox.hpp"

namespace cuready::test {
namespace {

using testing::HasSubstr;

nlohmann::json listed_targets(const Sandbox& box) {
  return nlohmann::json::parse(box.cuready({"target", "list", "--json"}).out);
}

TEST(TargetCommand, AddsReplacesListsAndRemoves) {
  const Sandbox box;
  box.write("my config", "");
  EXPECT_EQ(box.cuready({"target", "add", "nano", "me@old"}).status, 0);
  EXPECT_THAT(
      box.cuready({"target", "add", "nano", "ssh://new:22", "--ssh-config", "my config"}).err,
      HasSubstr("which was ssh://me@old"));
  const auto nano = listed_targets(box)["targets"].at(0);
  EXPECT_EQ(nano["address"], "ssh://new:22");
  EXPECT_EQ(nano["ssh_config"], box.path("my config"));
  EXPECT_THAT(box.cuready({"target", "remove", "nanno"}).err, HasSubstr("did you mean 'nano'?"));
  EXPECT_EQ(box.cuready({"target", "remove", "nano"}).status, 0);
  EXPECT_THAT(listed_targets(box)["targets"], testing::IsEmpty());
}

TEST(TargetCommand, OpensAFileOfVersionOneBesideOnesThatItCannot) {
  const Sandbox box;
  box.write(
      "home/cuready/targets/lab.toml",
      "\xEF\xBB\xBFversion = 1\r\naddress = \"slurm://me@login:2222/gpu\"\r\n"
      "ssh_config = \"/etc/lab.conf\"\r\nsrun_options = [\"--gres=gpu:1\", \"-A\", \"a b\"]\r\n");
  box.write("home/cuready/targets/new.toml", "version = 2\n");
  box.write("home/cuready/targets/odd.toml", "version = 1\naddress = \"-oProxyCommand=x\"\n");
  const auto report = listed_targets(box);
  EXPECT_EQ(report["targets"], nlohmann::json::parse(R"([{"name": "lab",
      "address": "slurm://me@login:2222/gpu", "ssh_config": "/etc/lab.conf",
      "srun_options": ["--gres=gpu:1", "-A", "a b"]}])"));
  EXPECT_THAT(report["findings"].at(0)["summary"].get<std::string>(), HasSubstr("newer cuready"));
  EXPECT_THAT(report["findings"].at(1)["summary"].get<std::string>(), HasSubstr("odd.toml"));
  EXPECT_EQ(box.cuready({"target", "remove", "odd"}).status, 0);
}

TEST(TargetCommand, BadUsageNeverReachesSsh) {
  Sandbox box;
  box.write_script("bin/ssh", "touch \"$0.ran\"");
  box.environment["PATH"] = box.path("bin") + ":/usr/bin:/bin";
  for (const auto& arguments : std::vector<std::vector<std::string>>{
           {"target", "add", "../x", "host"},
           {"target", "add", "x", "ssh://-oProxyCommand=x", "--copy-key"},
           {"target", "add", "x", "host", "--", "--gres=gpu"},
           {"target", "add", "x", "host", "--ssh-config", "none"},
           {"target", "remove", "../targets"},
           {"doctor", "--on=-oProxyCommand=x"},
           {"doctor", "--on", ""},
           {"doctor", "--on", "host", "--fix"},
           {"devices", "--ssh-config", "bin/ssh"}}) {
    EXPECT_EQ(box.cuready(arguments).status, 2) << arguments.at(2);
  }
  EXPECT_FALSE(box.exists("bin/ssh.ran"));
}

TEST(TargetCommand, AMissingSshIsNamed) {
  Sandbox box;
  box.environment["PATH"] = box.path();
  EXPECT_THAT(box.cuready({"devices", "--on", "host"}).err, HasSubstr("[ssh-not-installed]"));
}

}  // namespace
}  // namespace cuready::test
