#include <gmock/gmock.h>

#include "compat/releases.hpp"
#include "support/sandbox.hpp"
#include "toolchain/environment/entries.hpp"

namespace cuready {
namespace {

using testing::HasSubstr;

/// What the real nvcc of that release gets, when a build for an H100 runs `nvcc ARGUMENTS`.
std::string retargeted(const Version& cuda, const std::string& arguments) {
  const Toolchain toolchain{.toolkit = toolkit_of_release(cuda), .archs = {{.number = 90}}};
  const std::string script = retargeting_nvcc_wrapper("echo", "g++", toolchain).contents;
  return test::local_host()
      .ask(Command{.words = {"sh", "-c", "set -- " + arguments + "\n" + script}})
      .out;
}

TEST(Retarget, ReplacesTheArchitecturesAndTheCompiler) {
  EXPECT_EQ(retargeted({11, 8}, "-ccbin g++-4.8 -arch sm_20 -code=sm_20 -O2 'a b.cu'"),
            "-ccbin g++ -Wno-deprecated-gpu-targets -gencode=arch=compute_35,code=sm_90 "
            "-gencode=arch=compute_35,code=compute_35 -O2 a b.cu\n");
}

TEST(Retarget, KeepsTheNewestArchitectureBeforeVolta) {
  EXPECT_THAT(retargeted({11, 8},
                         "-gencode arch=compute_61,code=sm_61 "
                         "--generate-code=arch=compute_75,code=sm_75 -arch=sm_30"),
              HasSubstr("arch=compute_61,code=sm_90"));
  EXPECT_THAT(retargeted({12, 9}, "-arch=sm_35"), HasSubstr("arch=compute_50,code=sm_90"));
  EXPECT_THAT(retargeted({11, 8}, "a.cu"), HasSubstr("arch=compute_52,code=sm_90"));
  EXPECT_THAT(retargeted({11, 8}, "-arch=sm_35 -ptx"),
              testing::EndsWith("targets -arch=compute_35 -ptx\n"));
}

TEST(Retarget, LaterCodeAndLaterToolkitsGetTheGpusOwn) {
  EXPECT_THAT(retargeted({11, 8}, "-arch=sm_75"), HasSubstr("arch=compute_90,code=sm_90"));
  EXPECT_THAT(retargeted({13, 0}, "-arch=sm_35"), HasSubstr("arch=compute_90,code=sm_90"));
}

}  // namespace
}  // namespace cuready
