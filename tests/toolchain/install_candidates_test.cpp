#include <gmock/gmock.h>

#include "compat/releases.hpp"
#include "support/required.hpp"
#include "toolchain/install/candidates.hpp"
#include "toolchain/install/libraries.hpp"
#include "toolchain/install/manual_steps.hpp"
#include "toolchain/install/record.hpp"

namespace cuready {
namespace {

using testing::HasSubstr;

class InstallChoice : public testing::Test {
 protected:
  InstallChoice() {
    machine.system.cpu = "x86_64";
    use_gcc(12);
  }

  void use_gcc(int major, Version glibc = {2, 36}) {
    machine.compilers = {{.path = "/usr/bin/g++",
                          .id = {.version = {major}},
                          .glibc = std::move(glibc),
                          .is_default = true}};
  }

  void use_gpu(int arch, Version driver, Version cuda) {
    machine.driver = {.state = DriverState::working,
                      .cuda = std::move(cuda),
                      .version = std::move(driver),
                      .devices = {{.name = "GPU", .arch = {.number = arch}}}};
  }

  /// The best candidate, with a plus before what must be installed.
  [[nodiscard]] std::string best(const ToolchainRequest& request = {}) const {
    const InstallCandidate first = install_candidates(machine, request).fitting.at(0);
    return (first.lacks_toolkit() ? "+" : "") + first.toolchain.toolkit.version.text() +
           (first.lacks_compiler() ? " +" : " ") + first.toolchain.compiler.id.text();
  }

  [[nodiscard]] Finding steps_for(const Version& cuda, bool has_conda) const {
    return manual_steps(std::vector{ToolchainPart{.version = cuda}}, machine,
                        {.conda = has_conda, .wheels = true});
  }

  Inventory machine;
};

TEST_F(InstallChoice, StopsAtTheLastReleaseForAnOldGpu) {
  use_gpu(61, {580, 95}, {13, 0});
  EXPECT_EQ(best(), "+12.9 gcc-12");
}

TEST_F(InstallChoice, PrefersWhatTheDriverSupportsInFull) {
  use_gpu(86, {550, 120}, {12, 4});
  EXPECT_EQ(best(), "+12.4 gcc-12");
  EXPECT_EQ(best({.cuda = Version{12, 9}}), "+12.9 gcc-12");
}

TEST_F(InstallChoice, SuggestsPythonOnlyWhereItIsMissingAndWheelsWouldDo) {
  const auto suggests_python = [&](const Version& cuda, InstallersFound found) {
    const Finding steps = manual_steps(std::vector{ToolchainPart{.version = cuda}}, machine, found);
    return steps.fixes.at(0).summary.starts_with("Install Python");
  };
  EXPECT_TRUE(suggests_python({13, 0}, {}));
  EXPECT_FALSE(suggests_python({12, 9}, {}));
  EXPECT_FALSE(suggests_python({13, 0}, {.wheels = true}));
}

TEST_F(InstallChoice, FollowsTheActivePyTorch) {
  use_gpu(90, {580, 95}, {13, 0});
  machine.python = {.torch = Torch{.version = "2.6.0", .cuda = Version{12, 6}}};
  EXPECT_EQ(best(), "+12.6 gcc-12");
}

TEST_F(InstallChoice, AddsACompilerOnlyIfNoneHereFits) {
  use_gcc(15);
  EXPECT_EQ(best({.cuda = Version{13, 0}}), "+13.0 gcc-15");
  EXPECT_EQ(best({.cuda = Version{12}}), "+12.9 +gcc-14");
  EXPECT_EQ(best({.cuda = Version{12}, .standard = 11}), "+12.9 +gcc-13");
  EXPECT_EQ(best({.cuda = Version{12}, .compiler = CompilerId::parse("clang")}), "+12.9 +clang-19");
}

TEST_F(InstallChoice, AddsACompilerForAGlibcThatTheToolkitCannotParse) {
  use_gcc(14, {2, 41});
  EXPECT_EQ(best({.cuda = Version{12, 9}}), "+12.9 +gcc-14");
}

TEST_F(InstallChoice, KeepsAToolkitThatLacksOnlyACompiler) {
  use_gcc(9);
  machine.toolkits = {toolkit_of_release({10, 1})};
  machine.toolkits[0].nvcc = "/usr/bin/nvcc";
  EXPECT_EQ(best(), "10.1 +gcc-8");
}

TEST_F(InstallChoice, SaysWhyNothingFits) {
  const auto candidates =
      install_candidates(machine, {.cuda = Version{13}, .archs = {{.number = 53}}});
  EXPECT_TRUE(candidates.fitting.empty());
  EXPECT_EQ(candidates.objections.at(0).id, "arch-dropped-by-toolkit");
}

TEST_F(InstallChoice, GivesNvidiasStepsForAnOldRelease) {
  EXPECT_THAT(
      steps_for({10, 0}, false).fixes.at(0).command,
      HasSubstr("sh cuda_10.0.130_410.48_linux --silent --toolkit --override --toolkitpath"));
  machine.system.cpu = "aarch64";
  EXPECT_THAT(steps_for({11, 8}, true).fixes.at(0).command, HasSubstr("_linux_sbsa.run --silent"));
}

TEST_F(InstallChoice, SuggestsMicromambaOnlyWhereItWouldHelp) {
  EXPECT_THAT(steps_for({12, 9}, false).fixes.at(0).summary, HasSubstr("micromamba"));
  machine.system.platform = Platform::jetson;
  const Finding on_jetson = steps_for({12, 6}, false);
  ASSERT_EQ(on_jetson.fixes.size(), 1U);
  EXPECT_THAT(on_jetson.fixes[0].command, HasSubstr("nvidia-jetpack"));
}

TEST(InstallLibraries, HoldCudnnBackForGpusThatItDropped) {
  EXPECT_EQ(version_limit({.name = "cudnn"}, std::vector<Arch>{{.number = 61}}), "<9.11");
  EXPECT_EQ(version_limit({.name = "cudnn"}, std::vector<Arch>{{.number = 75}}), "");
  EXPECT_EQ(version_limit(test::required(parse_library_list("cuDNN=8.9")).at(0), {}), "==8.9.*");
}

TEST(PartRecord, ReadsAndWritesVersion1) {
  constexpr std::string_view stored =
      "version = 1\nkind = \"cuda\"\nrelease = \"12.9.86\"\nlibraries = [\"cudnn=9.10\", "
      "\"cublas\"]\n"
      "installer = \"micromamba\"\nbytes = 5000000000\n";
  const ToolchainPart part = test::required(parse_part_record(stored));
  EXPECT_EQ(part.name(), "cuda-12.9");
  EXPECT_EQ(format_part_record(part), stored);
  EXPECT_FALSE(parse_part_record("version = 2\nkind = \"cuda\"\nrelease = \"12.9\"\n"));
}

}  // namespace
}  // namespace cuready
