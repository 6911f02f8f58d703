#include "util/path.hpp"

#include <gtest/gtest.h>

namespace cuready::path {
namespace {

TEST(WindowsPath, GetsSlashesAndACapitalDrive) {
  EXPECT_EQ(from_windows(R"(c:\Program Files\CUDA)"), "C:/Program Files/CUDA");
  EXPECT_EQ(from_windows(R"(\\?\C:\项目)"), "C:/项目");
  EXPECT_EQ(from_windows(R"(src\main.cu)"), "src/main.cu");
  EXPECT_EQ(to_windows("C:/Program Files/CUDA"), R"(C:\Program Files\CUDA)");
}

TEST(WindowsPath, OnTheNetworkKeepsItsServer) {
  const std::string share = from_windows(R"(\\server\share\a\..\b)");
  EXPECT_TRUE(is_absolute(share));
  EXPECT_EQ(to_windows(normalise(share)), R"(\\server\share\b)");
  EXPECT_EQ(from_windows(R"(\\?\UNC\server\share\b)"), normalise(share));
}

TEST(PosixPath, WithTwoLeadingSlashesIsNoServer) {
  EXPECT_EQ(normalise("//usr/bin"), "/usr/bin");
}

}  // namespace
}  // namespace cuready::path
