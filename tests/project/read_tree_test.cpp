#include "project/disk/read_tree.hpp"

#include <gmock/gmock.h>

#include "support/sandbox.hpp"

namespace cuready::project {
namespace {

TEST(ReadTree, RefusesMoreSourceThanMemoryWouldHoldAndCountsNoData) {
  const test::Sandbox box;
  ASSERT_TRUE(box.run({"truncate", "-s", "2G", "weights.bin"}).succeeded());
  EXPECT_TRUE(read_project_tree(test::local_host(), box.path()));
  ASSERT_TRUE(box.run({"mv", "weights.bin", "a.cu"}).succeeded());
  const auto refused = read_project_tree(test::local_host(), box.path());
  ASSERT_FALSE(refused);
  EXPECT_THAT(refused.error().message,
              testing::HasSubstr("2.0 GiB of sources, and the limit is 1.0 GiB"));
}

}  // namespace
}  // namespace cuready::project
