#include "common/meminfo.hpp"

#include <gtest/gtest.h>

#include <sstream>

namespace cuready::test {
namespace {

TEST(Meminfo, CountsTheFileCacheAsAvailable) {
  std::istringstream nano(
      "MemTotal:        2019632 kB\nMemFree:           41200 kB\nMemAvailable:    1250000 kB\n");
  EXPECT_EQ(payload::available_bytes(nano), 1'280'000'000U);
  std::istringstream absent;
  EXPECT_EQ(payload::available_bytes(absent), 0U);
}

}  // namespace
}  // namespace cuready::test
