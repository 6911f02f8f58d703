#include <gmock/gmock.h>

#include "probe/compilers.hpp"
#include "probe/driver.hpp"
#include "probe/nvcc_output.hpp"

namespace cuready {
namespace {

TEST(NvccOutput, Version) {
  EXPECT_EQ(parse_nvcc_version("Copyright (c) 2005-2025\r\nCuda compilation tools, release 13.0, "
                               "V13.0.88\r\nBuild cuda_13.0.r13.0/compiler.36424714_0\r\n"),
            (Version{13, 0, 88}));
  EXPECT_EQ(parse_nvcc_version("clang version 17.0.6"), std::nullopt);
}

TEST(NvccOutput, GpuCodeIsSorted) {
  EXPECT_THAT(parse_gpu_code_list("sm_90\nsm_110\nsm_103\nwarning 75\n"),
              testing::ElementsAre(Arch{90}, Arch{103}, Arch{110}));
}

TEST(NvccOutput, LayoutSkipsTheStubs) {
  const NvccLayout layout = parse_nvcc_layout(
      "#$ _HERE_=/my cuda/bin\n#$ INCLUDES=\"-I/my cuda/bin/../targets/x/include\"  \n"
      "#$ LIBRARIES=  \"-L/my cuda/bin/../lib/stubs\" \"-L/my cuda/bin/../lib\"\n");
  EXPECT_EQ(layout.here, "/my cuda/bin");
  EXPECT_EQ(layout.include_directory, "/my cuda/targets/x/include");
  EXPECT_EQ(layout.library_directory, "/my cuda/lib");
}

TEST(NvccOutput, HostConfigBoundsAreMadeInclusive) {
  const CompilerLimits limits = parse_host_config(
      "#if (__GRCO_CLANG_COMPILER__ == 1) && (__clang_major__ > 19)\n"
      "#error -- unsupported Grace clang version!\n#endif\n"
      "#if __GNUC__ > 15\r\n\r\n#error -- unsupported GNU version!\r\n#endif\r\n"
      "#if (__clang_major__ >= 21) || (__clang_major__ < 3)\n"
      "#error -- unsupported clang version!\n#endif\n"
      "#if _MSC_VER < 1920 || _MSC_VER >= 1950\n\n#error -- unsupported Microsoft\n#endif\n"
      "#if _MSC_VER >= 1500\n#define X\n#endif\n");
  EXPECT_EQ(limits.gcc_max, Version{15});
  EXPECT_EQ(limits.clang_max, Version{20});
  EXPECT_EQ(limits.msvc_min, (Version{19, 20}));
  EXPECT_EQ(limits.msvc_max, (Version{19, 49}));
}

TEST(NvccOutput, ACheckThatWasCommentedOutGivesNoBound) {
  EXPECT_EQ(parse_host_config("#if __GNUC__ > 8\n//#error -- unsupported GNU version!\n").gcc_max,
            std::nullopt);
}

TEST(NvccOutput, GlibcLimitFollowsTheDeclarations) {
  EXPECT_EQ(parse_glibc_limit("double rsqrt(double x);\ndouble cospi(double x);"),
            (Version{2, 40}));
  EXPECT_EQ(parse_glibc_limit("double rsqrt(double x);\ndouble cospi(double x) X;"),
            (Version{2, 41}));
  EXPECT_EQ(parse_glibc_limit("double rsqrt(double x) X;\ndouble cospi(double x) X;"),
            std::nullopt);
}

TEST(CompilerIdentity, ClangIsNotTheGccThatItClaimsToBe) {
  Compiler compiler;
  ASSERT_TRUE(identify_compiler(
      "#define __GNUC__ 4\n#define __clang_major__ 14\n#define __clang_patchlevel__ 6\n"
      "#define _GLIBCXX_RELEASE 12\n#define __GLIBC_MINOR__ 36\n#define __GLIBC__ 2\n",
      compiler));
  EXPECT_EQ(compiler.id.text(), "clang-14.0.6");
  EXPECT_EQ(compiler.libstdcxx, 12);
  EXPECT_EQ(compiler.glibc, (Version{2, 36}));
  EXPECT_FALSE(identify_compiler("g++ (GCC) 13.1", compiler));
}

TEST(DriverAnswer, DevicesOfAnUnfinishedAnswerDoNotCount) {
  Driver driver;
  read_driver_answer({.ending = Ending::signalled, .status = 11, .out = "cuda 12.4\ndevice A\n"},
                     driver);
  EXPECT_EQ(driver.state, DriverState::crashed);
  EXPECT_EQ(driver.cuda, (Version{12, 4}));
  EXPECT_TRUE(driver.devices.empty());
}

}  // namespace
}  // namespace cuready
