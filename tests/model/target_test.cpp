#include "model/target.hpp"

#include <gmock/gmock.h>

#include "support/required.hpp"

namespace cuready::test {
namespace {

TEST(TargetAddress, IsReadInEachFormAndWrittenBack) {
  for (const auto& [typed, whole] :
       {std::pair("nano", "ssh://nano"),
        {"me@10.0.0.7:2222", "ssh://me@10.0.0.7:2222"},
        {"SSH://me@corp.example@lab_1/", "ssh://me@corp.example@lab_1"},
        {"ssh://[fe80::1%eth0]:22", "ssh://[fe80::1%eth0]:22"},
        {"slurm://me@login/gpu-a100", "slurm://me@login/gpu-a100"},
        {"slurm:///debug", "slurm:///debug"}}) {
    EXPECT_EQ(address_of(required(parse_target_address(typed))), whole);
  }
  EXPECT_EQ(required(parse_target_address("me@[::1]:22")).login, (SshAddress{"me", "::1", 22}));
  EXPECT_EQ(required(parse_target_address("slurm:///debug")).login, std::nullopt);
}

TEST(TargetAddress, CanNeverBecomeAnOptionOrShellText) {
  for (const char* text : {"", "-oProxyCommand=x", "ssh://-v", "-l@host", "me@-v", "a b", "a;b",
                           "[fe80%eth0]", "$(a)@b", "a\n-v", "host:0", "host:70000", "host:ssh",
                           "http://host", "ssh://host/path", "slurm:///-p", "slurm://-v/gpu"}) {
    const auto target = parse_target_address(text);
    ASSERT_FALSE(target) << text;
    EXPECT_EQ(target.error().kind, ErrorKind::usage);
  }
}

TEST(TargetAddress, APasswordIsRefusedAndNotRepeated) {
  const auto target = parse_target_address("ssh://me:secret@host");
  ASSERT_FALSE(target);
  EXPECT_THAT(target.error().message, testing::HasSubstr("--copy-key"));
  EXPECT_THAT(target.error().message, testing::Not(testing::HasSubstr("secret")));
}

}  // namespace
}  // namespace cuready::test
