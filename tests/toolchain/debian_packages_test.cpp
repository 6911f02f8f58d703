#include "toolchain/install/debian_packages.hpp"

#include <gmock/gmock.h>

namespace cuready {
namespace {

TEST(DebianPackages, AToolkitTakesOnlyTheLibrariesThatWereAskedFor) {
  const auto packages = parse_debian_packages(R"(Package: nvidia-cuda-dev
Version: 11.8.89~11.8.0-5~deb12u1
Installed-Size: 2400000
Depends: libcudart11.0 (= 11.8.89~11.8.0-5~deb12u1), libcublas11 (= 11.11), libcufft10, libcu++-dev (>= 1.8.1~), libcuda1 (>= 520) | libcuda.so.1
Size: 774230656
)");
  ASSERT_EQ(packages.size(), 1U);
  EXPECT_EQ(packages[0].version.text(), "11.8.89");
  EXPECT_EQ(packages[0].bytes, 774230656U);
  EXPECT_THAT(
      all_debian_packages({.version = {11, 8}, .libraries = {{.name = "cublas"}}}, packages),
      testing::ElementsAre("nvidia-cuda-toolkit", "nvidia-cuda-dev", "libcupti-dev",
                           "libcudart11.0", "libcublas11", "libcu++-dev"));
}

TEST(DebianPackages, TheSourcesAreTheSystemsOwnMirrorsWithEverySection) {
  const std::vector<std::string> codenames = {"bookworm"};
  EXPECT_EQ(private_apt_sources("http://mirror.test/debian/ bookworm main\n"
                                "http://mirror.test/debian/ bookworm main\n"
                                "http://mirror.test/debian/ sid main\n"
                                "http://vendor.test/apt/ bookworm stable\n",
                                codenames, false),
            "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] "
            "http://mirror.test/debian/ bookworm main contrib non-free\n");
}

}  // namespace
}  // namespace cuready
