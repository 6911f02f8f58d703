#include "workflow/porting/read_tree.hpp"

#include <gmock/gmock.h>

#include "support/memory_host.hpp"

namespace cuready::porting {
namespace {

TEST(ReadTree, RefusesMoreSourceThanMemoryWouldHoldAndCountsNoData) {
  test::MemoryHost host;
  host.add_file("/p/a.cu");
  host.add_file("/p/weights.bin");
  host.info("/p/weights.bin").size = std::uint64_t{50} << 30U;
  EXPECT_TRUE(read_project_tree(host, "/p"));
  host.info("/p/a.cu").size = std::uint64_t{2} << 30U;
  EXPECT_THAT(read_project_tree(host, "/p").error().message,
              testing::HasSubstr("2.0 GiB of sources, and the limit is 1.0 GiB"));
}

}  // namespace
}  // namespace cuready::porting
